#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "base/rows.hpp"

// Small regressions in double precision, for effects and tests.
namespace manyview::metrics {

using Numbers = std::vector<double>;

/// What a regression explains.
struct Response {
  enum class Family { logistic, linear, cox };

  Family family = Family::linear;
  Numbers values{};    ///< Of each row: 0 or 1, a number, or a time. NaN is unknown.
  Numbers events{};    ///< Beside times: 1 where one ended in the event.
  std::string name{};  ///< Of the class that has the 1s.

  /// What a slope of this family is called.
  [[nodiscard]] const char* effect_name() const {
    return family == Family::linear ? "Slope"
           : family == Family::cox  ? "Log hazard ratio"
                                    : "Log odds ratio";
  }
};

struct Regression {
  Numbers slopes;     ///< Log odds ratios, slopes or log hazard ratios.
  Numbers residuals;  ///< Observed less expected: for Cox's model, the martingale residuals.
  double standard_error = NAN;  ///< Of the last slope, if the rows are independent.
};

/// By maximum likelihood, with an intercept, and with Breslow's rule for tied times. Each of the
/// `columns` has a value for each of `rows`. A faint ridge keeps the slope finite where a column
/// parts the outcomes perfectly.
[[nodiscard]] Regression regress(const Response& response, const Rows& rows,
                                 std::vector<Numbers> columns);

}  // namespace manyview::metrics
