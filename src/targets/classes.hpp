#pragma once

#include <vector>

#include "kernels/elementwise.hpp"
#include "manyview/options.hpp"
#include "store/archive.hpp"
#include "experts/target.hpp"

namespace manyview::targets {

using experts::Form;
using experts::Link;
using experts::Target;

[[nodiscard]] kernels::Function evidence_function(Activation activation);

/// Outputs become evidence e for each class, and so the probabilities p = (e + 1) / Σ (e + 1).
/// The opinion is ln((1 − floor) p / prior + floor): the floor keeps one sure expert from vetoing a
/// class. Scores become probabilities first, and those share out a fixed total of evidence.
class ClassLink final : public Link {
 public:
  ClassLink(Activation activation, std::vector<float> prior);
  [[nodiscard]] static ClassLink load(const store::Reader& in, Activation activation,
                                      std::size_t classes);
  friend void save(const ClassLink& link, const store::Writer& out);

  [[nodiscard]] std::size_t outputs() const override { return prior_.size(); }
  void to_opinions(Form form, ConstBlock outputs, Block opinions) const override;
  void to_output_gradient(Form form, ConstBlock outputs, Block gradient) const override;
  void total_evidence(Form form, ConstBlock outputs, std::span<float> totals) const override;
  /// ln Σₖ pₖ qₖ / priorₖ
  [[nodiscard]] float agreement(std::span<const float> one,
                                std::span<const float> other) const override;

  /// The two halves of `to_opinions`, for a caller that needs the evidence too.
  void to_evidence(Form form, ConstBlock outputs, Block evidence) const;
  void evidence_to_opinions(ConstBlock evidence, Block opinions) const;

  /// Turns a pooled opinion into probabilities: p ∝ (prior · exp(opinion))^sharpness.
  void to_probabilities(std::span<float> pooled, float sharpness = 1) const;
  /// The same for many rows, each scaled to sum to `total`.
  void to_probabilities(ConstBlock scores, Block out, float total = 1) const;

 private:
  kernels::Function evidence_function_;
  std::vector<float> prior_;
  Buffer padded_prior_;
  std::vector<float> log_prior_;
  float floor_ = 0.02F;
  float score_evidence_ = 200;  // for each class
};

class Classes final : public Target {
 public:
  /// `options` are filled in. `row_weights` may be empty.
  Classes(dataset::EncodedLabels labels, const ClassifierOptions& options,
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

  /// What `score` is called.
  [[nodiscard]] std::string accuracy_name() const;

 private:
  [[nodiscard]] float row_weight(std::size_t row) const {
    return row_weights_.empty() ? 1 : row_weights_[row];
  }
  /// The sum of each class's row weights, scaled so that the mean row has 1.
  [[nodiscard]] std::vector<float> class_sizes() const;

  dataset::EncodedLabels labels_;
  ClassifierOptions options_;
  std::vector<float> row_weights_;
  std::vector<float> class_weights_;
  ClassLink link_;
};

}  // namespace manyview::targets
