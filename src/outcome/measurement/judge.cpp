#include "outcome/measurement/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "charts/axes.hpp"
#include "linalg/microaggregation.hpp"
#include "metrics/outcome_metrics.hpp"
#include "outcome/measurement/intervals.hpp"

namespace manyview::outcome {
namespace {

using namespace charts;

constexpr auto measurement_terms = std::to_array<Term>({
    {"r_squared", "R²", "Variance explained; 0 is the mean's, 1 is best", false},
    {"mean_absolute_error", "Mean absolute error", "In the outcome's own units", false,
     Term::Better::lower},
    {"interval_coverage", "Interval coverage", "Intervals that hold the true value", true,
     Term::Better::neither},
    {"interval_width", "Interval width", "From the lower end to the upper", false,
     Term::Better::lower},
});

class MeasurementJudge final : public Judge {
 public:
  MeasurementJudge(std::shared_ptr<const Target> target, std::vector<double> values)
      : Judge(std::move(target)), values_(std::move(values)) {}

 private:
  void grade(const Calibration& model, const Prediction& answer, Mark& mark) const override {
    mark.value =
        std::isnan(answer.value) ? dynamic_cast<const Intervals&>(model).average() : answer.value;
    mark.loss = std::pow(values_[mark.row] - mark.value, 2);
  }

  [[nodiscard]] metrics::Metric first_score(std::span<const Mark> marks,
                                            const Rows& picked) const override {
    const auto [truths, values] = paired(values_, marks, picked);
    return metrics::r_squared(truths, values);
  }

  [[nodiscard]] metrics::Metrics scores(const Answers& answers, const Rows& picked) const override {
    const auto [truths, values] = paired(values_, answers.marks, picked);
    metrics::Mean covered, width;
    for (std::size_t i = 0; i < picked.size(); ++i) {
      const Prediction answer = answers.predictions[picked[i]];
      if (std::isnan(answer.value)) continue;
      covered.add(answer.lower <= truths[i] && truths[i] <= answer.upper ? 1 : 0);
      width.add(answer.upper - answer.lower);
    }
    constexpr std::string_view why = "no sample has a view that the model knows";
    const metrics::Metric mean_width =
        std::isinf(width.sum)
            ? metrics::Metric{"interval_width", {}, "the samples are too few for this coverage"}
            : width.as("interval_width", why);
    return {metrics::r_squared(truths, values), metrics::mean_absolute_error(truths, values),
            covered.as_share("interval_coverage", why), mean_width};
  }

  void add_truths(Result& table, const Rows& rows) const override {
    table.columns.insert(table.columns.begin(), {"truth", items_at<double>(values_, rows)});
  }

  [[nodiscard]] Wording wording() const override {
    const std::vector<std::string_view> main = {"r_squared", "mean_absolute_error",
                                                "interval_coverage"};
    return {"a measurement", "regressor",          "value", measurement_terms, main, main,
            "Furthest off",  {"True", "Predicted"}};
  }

  [[nodiscard]] std::vector<Finding> findings(const Evaluation& evaluation,
                                              const Answers& /*answers*/) const override {
    const Scorecard& overall = evaluation.overall;
    return {
        {"How close does it come?",
         fmt::format("On samples that it had not seen, it is off by {} on average. Its R² is {}, "
                     "where always guessing the mean scores 0.",
                     text_of(overall["mean_absolute_error"]), with_interval(overall["r_squared"]))},
        {"Can its intervals be trusted?",
         fmt::format("They are meant to hold the true value {:.3g}% of the time, and did so {} of "
                     "the time. They are {} wide on average.",
                     100 * evaluation.options.coverage, text_of(overall["interval_coverage"]),
                     text_of(overall["interval_width"]))}};
  }

  // Of groups with like predictions: their mean, and the truths' mean and standard deviation.
  [[nodiscard]] Series grouped(const Answers& answers) const {
    const std::size_t count =
        std::clamp<std::size_t>(answers.first_repeat / linalg::least_averaged, 1, 30);
    Series groups{"", Series::Style::intervals};
    for (const Rows& group :
         quantile_groups(answers.marks, row_range(0, answers.first_repeat), count)) {
      const auto [truths, values] = paired(values_, answers.marks, group);
      metrics::Mean x, y, squares;
      for (const double value : values) x.add(value);
      for (const double truth : truths) y.add(truth);
      for (const double truth : truths) squares.add(std::pow(truth - *y.value(), 2));
      const double spread = std::sqrt(squares.sum / std::max(squares.count - 1, 1.0));
      for (const double side : {-1, 0, 1})
        groups.points.push_back({*x.value(), *y.value() + side * spread});
    }
    return groups;
  }

  [[nodiscard]] std::vector<Card> cards(const Evaluation& evaluation,
                                        const Answers& answers) const override {
    const bool singly = evaluation.options.show_ids;
    Series samples = singly ? Series{"", Series::Style::dots} : grouped(answers);
    for (const std::size_t at :
         sample_rows(row_range(0, answers.first_repeat), singly ? 1500 : 0, Random(0)))
      samples.points.push_back({answers.marks[at].value, values_[answers.marks[at].row]});
    const Axis x = extent({samples}, &Point::x), y = extent({samples}, &Point::y);
    const Axis across = Axis::round("Predicted", std::min(x.low, y.low), std::max(x.high, y.high));
    Axis up = across;
    up.title = "True";
    return {
        {"Predicted against true",
         fmt::format(
             "Each dot is {} that the model had not seen. On the diagonal it was right.{}",
             singly ? "a sample" : "the mean of five or more like samples",
             singly ? "" : " A bar reaches one standard deviation of their true values each way."),
         Plot{across,
              up,
              {samples, diagonal(across.low, across.high)},
              "",
              "R² " + with_interval(evaluation.overall["r_squared"])}}};
  }

  [[nodiscard]] MarkerGroups marker_groups(const Evaluation& /*evaluation*/,
                                           const Answers& answers) const override {
    return thirds(answers, "predicted value");
  }

  [[nodiscard]] std::vector<Cell> mistake(const Mark& mark, const Prediction& /*answer*/,
                                          metrics::Mean /*right*/) const override {
    return {number(fmt::format("{:g}", values_[mark.row])),
            number(fmt::format("{:.4g}", mark.value))};
  }

  std::vector<double> values_;
};

}  // namespace

std::unique_ptr<Judge> judge_measurements(std::shared_ptr<const Target> target,
                                          std::vector<double> values) {
  return std::make_unique<MeasurementJudge>(std::move(target), std::move(values));
}

}  // namespace manyview::outcome
