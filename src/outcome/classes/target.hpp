#pragma once

#include "outcome/classes/calibration.hpp"

namespace manyview::outcome {

class Classes final : public Target {
 public:
  /// `options` are filled in. `row_weights` may be empty.
  Classes(dataset::EncodedLabels labels, const TrainOptions& options,
          std::vector<float> row_weights = {});

  [[nodiscard]] const ClassLink& link() const override { return link_; }
  [[nodiscard]] const dataset::EncodedLabels& strata() const override { return labels_; }
  [[nodiscard]] float weight(std::size_t row) const override {
    return class_weights_[labels_.codes[row]] * row_weight(row);
  }

  /// −ln p of the true class, and the paper's penalties if the options ask for them.
  double network_loss(const nn::Step& step, std::span<const std::size_t> rows, Block outputs,
                      Block gradient) const override;
  double pool_loss(std::size_t row, std::span<const float> pooled,
                   std::span<float> gradient) const override;
  void derivatives(std::span<const std::size_t> rows, ConstBlock scores, Block gradient,
                   Block curvature) const override;
  [[nodiscard]] double score(std::span<const std::size_t> rows, std::span<const float> weights,
                             ConstBlock pooled) const override;

  [[nodiscard]] std::string score_name() const override;
  [[nodiscard]] bool balances_strata() const override {
    return options_.class_weight.balanced || !options_.class_weight.by_class.empty();
  }

  [[nodiscard]] std::shared_ptr<const Calibration> uncalibrated() const override;
  [[nodiscard]] std::shared_ptr<const Calibration> calibrate(
      const HeldOutAnswers& held_out) const override;
  /// ln (p / prior). The other model may lack some of these classes.
  void to_opinion(const Predictions& predictions, std::size_t i,
                  std::span<float> opinion) const override;
  [[nodiscard]] std::shared_ptr<const Calibration> recalibrate(
      const Calibration& calibration, double flattered,
      const HeldOutOpinions& nested) const override;

 private:
  [[nodiscard]] float row_weight(std::size_t row) const {
    return row_weights_.empty() ? 1 : row_weights_[row];
  }
  /// The sum of each class's row weights, scaled so that the mean row has 1.
  [[nodiscard]] std::vector<float> class_sizes() const;

  /// Sets the scores of the prediction sets. `probabilities(i)` are those of `rows[i]`.
  template <class Probabilities>
  void score_sets(ClassCalibration& calibration, const Rows& rows,
                  const Probabilities& probabilities) const;

  dataset::EncodedLabels labels_;
  TrainOptions options_;
  std::vector<float> row_weights_;
  std::vector<float> class_weights_;
  ClassLink link_;
};

}  // namespace manyview::outcome
