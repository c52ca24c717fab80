#pragma once

#include <vector>

#include "outcome/judge.hpp"

// What outcomes share that are more or less, and that one number predicts.
namespace manyview::outcome {

/// What the ensemble makes of one row.
struct Pooled {
  float opinion = 0;
  float counted_share = 0;       ///< Of the experts' weight; 0 with no trusted view.
  std::span<const float> trust;  ///< For each view.
};

class OrderedCalibration : public Calibration {
 public:
  [[nodiscard]] std::size_t outputs() const final { return 1; }
  [[nodiscard]] const experts::Link* link() const final;
  [[nodiscard]] const Labels& sides() const final;
  [[nodiscard]] const Labels& classes() const final;
  [[nodiscard]] std::unique_ptr<Answerer> answerer(const fusion::Ensemble& ensemble,
                                                   double coverage) const final;

  /// Fills in the outcome's own fields, for a row that has a view.
  virtual void complete(Prediction& answer, const Pooled& row, double coverage) const = 0;
  /// How many units of the predicted number make one of the opinion.
  [[nodiscard]] virtual double unit() const = 0;
};

/// Training needs its loss, its `residuals_` and its strata.
class OrderedTarget : public Target {
 public:
  [[nodiscard]] const experts::Link& link() const final;
  [[nodiscard]] const dataset::EncodedLabels& strata() const final { return strata_; }
  [[nodiscard]] std::span<const float> residuals() const final { return residuals_; }
  [[nodiscard]] float weight(std::size_t /*row*/) const final { return 1; }

  double network_loss(const nn::Step& step, std::span<const std::size_t> rows, Block outputs,
                      Block gradient) const final;
  double pool_loss(std::size_t row, std::span<const float> pooled,
                   std::span<float> gradient) const final;
  void derivatives(std::span<const std::size_t> rows, ConstBlock scores, Block gradient,
                   Block curvature) const final;

 protected:
  explicit OrderedTarget(std::size_t rows) : residuals_(rows) {
    strata_.codes.assign(rows, dataset::EncodedLabels::none);
  }

  struct Loss {
    float value;
    float slope;
    float curvature;
  };
  [[nodiscard]] virtual Loss loss(std::size_t row, float opinion) const = 0;

  /// Adds up to `count` strata of about equal size: `rows` by their `keys`, with ties kept
  /// together.
  void add_strata(Rows rows, std::span<const double> keys, std::size_t count);

  dataset::EncodedLabels strata_;
  std::vector<float> residuals_;
};

/// `picked` by their value, lowest first, in `count` parts of about equal size.
[[nodiscard]] std::vector<Rows> quantile_groups(std::span<const Mark> marks, Rows picked,
                                                std::size_t count);

/// The first repeat's rows in thirds, by what is `predicted` of them.
[[nodiscard]] MarkerGroups thirds(const Answers& answers, std::string_view predicted);

/// The outcomes of the rows at `picked`, and beside them their predicted numbers.
template <class Truth>
[[nodiscard]] auto paired(const std::vector<Truth>& truths, std::span<const Mark> marks,
                          const Rows& picked) {
  std::pair<std::vector<Truth>, std::vector<double>> pairs;
  for (const std::size_t at : picked) {
    pairs.first.push_back(truths[marks[at].row]);
    pairs.second.push_back(marks[at].value);
  }
  return pairs;
}

}  // namespace manyview::outcome
