#include "dataset/column_checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/rows.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "dataset/levels.hpp"

namespace manyview::dataset {
namespace {

constexpr std::size_t most_identifiers = 3;  // more are a table of ranks

/// A column's numbers in the rows that are looked at.
struct Values {
  Rows rows;
  std::vector<float> numbers;
  double least = 0;
  double greatest = 0;

  /// The gap between neighbouring floats of this size, at most.
  [[nodiscard]] double resolution() const {
    return std::max(-least, greatest) * std::numeric_limits<float>::epsilon();
  }
};

bool loses_spread(const Values& values) {
  constexpr double last_exact_integer = 1 << 24;
  const double range = values.greatest - values.least;
  return range <= 16 * values.resolution() &&
         (range > 0 || std::abs(values.least) > last_exact_integer);
}

bool rises_evenly(const Values& values) {
  const std::vector<float>& x = values.numbers;
  const double step = (static_cast<double>(x.back()) - x.front()) /
                      static_cast<double>(values.rows.back() - values.rows.front());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double expected = x.front() + step * static_cast<double>(values.rows[i] - values.rows[0]);
    if (std::abs(x[i] - expected) > std::abs(step) / 2 + values.resolution()) return false;
  }
  return step != 0;
}

// Such as "patient_id" and "PatientID", but not "lipid".
bool ends_with_word(const std::string& name, std::string_view word) {
  if (!lower_case(name).ends_with(word)) return false;
  if (name.size() == word.size()) return true;
  const auto* first = reinterpret_cast<const unsigned char*>(&name[name.size() - word.size()]);
  return std::isalpha(first[-1]) == 0 ||
         (std::islower(first[-1]) != 0 && std::isupper(*first) != 0);
}

// As 20210331. A float rounds that to an even number.
bool is_date(float x) {
  const auto digits = static_cast<int>(std::clamp(x, 0.0F, 1e9F));
  return digits > 1900'00'00 && digits < 2100'00'00 && digits % 100 <= 32 &&
         digits / 100 % 100 >= 1 && digits / 100 % 100 <= 12;
}

// Whether a column numbers its rows, or names them by IDs, dates or times. A table may be sorted by
// a measurement, so order alone is no sign.
bool identifies_rows(const Values& values, const std::string& name, std::size_t width) {
  const std::vector<float>& x = values.numbers;
  const auto count = static_cast<double>(x.size()), range = values.greatest - values.least + 1;
  if (range == 1) return false;
  const std::string word = loose_name(name);
  if (word == "timestamp" || word == "unixtime") return true;
  const bool in_order = std::ranges::is_sorted(x) || std::ranges::is_sorted(x, std::greater());
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {  // Unix time, from 2001 to 2096
    if (values.least > 1e9 * per_second && values.greatest < 4e9 * per_second &&
        (in_order || ends_with_word(name, "date") || ends_with_word(name, "time")))
      return true;
  }
  if (!std::ranges::all_of(x, [](float one) { return one == std::floor(one); })) return false;
  if (in_order && range == static_cast<double>(values.rows.back() - values.rows.front() + 1) &&
      rises_evenly(values))
    return true;
  const auto distinct = [&] { return std::set(x.begin(), x.end()).size(); };
  if (ends_with_word(name, "id") || std::ranges::all_of(x, is_date))
    return distinct() * least_level_samples > x.size();
  // The birthday problem: so many draws from this range would repeat, whatever their distribution.
  return range >= count && range < count * count &&
         count * std::log(range) - std::lgamma(range + 1) + std::lgamma(range - count + 1) >
             std::log(1000 * static_cast<double>(width)) &&
         distinct() == x.size();
}

// On a log scale, the gap above zero is wider than the range of the other values.
bool zeros_stand_apart(const Values& values) {
  double least = values.greatest;
  for (const float x : values.numbers) least = x > 0 ? std::min<double>(least, x) : least;
  return least >= 5 && least < values.greatest && least * least > values.greatest;
}

std::string name_in(const View& view, std::size_t column) {
  const bool named = !view.columns.empty() && !view.columns[column].name.empty();
  return named ? view.columns[column].name : fmt::format("column{}", column + 1);
}

class ColumnChecker {
 public:
  ColumnChecker(const View& view, const std::string& where) : view_(view), where_(where) {}

  CheckedColumns check(const ColumnSample& sample) && {
    Values values;
    for (std::size_t column = 0; column < sample.width; ++column) {
      values.rows.clear();
      values.numbers.clear();
      for (std::size_t i = 0; i < sample.rows.size(); ++i) {
        if (std::isnan(sample.column(column)[i])) continue;
        values.rows.push_back(sample.rows[i]);
        values.numbers.push_back(sample.column(column)[i]);
      }
      if (values.rows.size() < ColumnSample::fewest_rows) continue;
      const auto [least, greatest] = std::ranges::minmax(values.numbers);
      values.least = least;
      values.greatest = greatest;
      classify(column, values);
    }
    // A user who gives nothing else means these columns to be learnt.
    if (identifiers_.size() > most_identifiers || identifiers_.size() == sample.width) {
      if (identifiers_.size() <= most_identifiers) ramps_ = identifiers_;
      identifiers_.clear();
    }
    report();
    return {std::move(problems_), std::move(identifiers_)};
  }

 private:
  [[nodiscard]] std::string name(std::size_t column) const { return name_in(view_, column); }

  void classify(std::size_t column, const Values& values) {
    if (!view_.columns.empty() && !view_.columns[column].levels.empty()) return;
    if (identifies_rows(values, name(column), view_.values.cols()))
      return identifiers_.push_back(column);
    if (rises_evenly(values)) return ramps_.push_back(column);
    if (loses_spread(values)) return rounded_.push_back(name(column));
    if (values.least == 0) ++(zeros_stand_apart(values) ? far_zeros_ : near_zeros_);
  }

  void report() {
    if (!identifiers_.empty()) {
      problems_.push_back(of_columns(view_, identifiers_, where_,
                                     "only numbers, names or dates the rows, and is not learnt"));
      problems_.back().cause = Cause::identifiers;
      problems_.back().remedy = "if it is a measurement, give it another name or scale";
    }
    if (!ramps_.empty()) {
      problems_.push_back(of_columns(
          view_, ramps_, where_, "counts the rows or the time, so a model may learn their order"));
    }
    if (!rounded_.empty()) {
      problems_.push_back(
          {.text =
               fmt::format("{}: a column varies too little for its size to survive in 32 bits: {}",
                           where_, quoted_list(rounded_)),
           .remedy = "subtract a typical value from it, or leave it out"});
    }
    if (far_zeros_ > near_zeros_ && 4 * far_zeros_ > view_.values.cols()) {
      problems_.push_back({Cause::zeros_may_be_missing,
                           fmt::format("{}: in {} of {} columns, 0 lies far below all other values",
                                       where_, far_zeros_, view_.values.cols()),
                           "if it means that nothing was measured, make it a missing value"});
    }
  }

  const View& view_;
  const std::string& where_;
  Rows identifiers_;
  Rows ramps_;
  std::vector<std::string> rounded_;
  std::size_t far_zeros_ = 0;
  std::size_t near_zeros_ = 0;
  std::vector<Diagnostic> problems_;
};

}  // namespace

CheckedColumns check_columns(const View& view, const ColumnSample& sample,
                             const std::string& where) {
  return ColumnChecker(view, where).check(sample);
}

Diagnostic of_columns(const View& view, const Rows& columns, const std::string& where,
                      std::string_view fault) {
  Labels names;
  for (const std::size_t column : columns) names.push_back(name_in(view, column));
  return {.cause = Cause::bookkeeping,
          .text = fmt::format("{}: a column {}: {}", where, fault, quoted_list(names)),
          .remedy = "leave it out if new samples will not have it like this",
          .value = names.size() > 8 ? "" : option_list(names)};
}

Matrix without_columns(const Matrix& values, const Rows& columns) {
  return Matrix::generate(values.rows(), values.cols(),
                          [values, columns](std::size_t row, std::span<float> out) {
                            values.read_row(row, out);
                            for (const std::size_t column : columns) out[column] = missing_value;
                          });
}

}  // namespace manyview::dataset
