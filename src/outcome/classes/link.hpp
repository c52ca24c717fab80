#pragma once

#include "experts/target.hpp"
#include "kernels/elementwise.hpp"
#include "manyview/options.hpp"
#include "store/archive.hpp"

namespace manyview::outcome {

using experts::Form;

/// Outputs become evidence e for each class, and so the probabilities p = (e + 1) / Σ (e + 1).
/// The opinion is ln((1 − floor) p / prior + floor): the floor keeps one sure expert from vetoing a
/// class. Scores become probabilities first, and those share out a fixed total of evidence.
class ClassLink final : public experts::Link {
 public:
  ClassLink(Activation activation, std::vector<float> prior);
  [[nodiscard]] static ClassLink load(const store::Reader& in, Activation activation,
                                      std::size_t classes);
  void save(const store::Writer& out) const;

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

}  // namespace manyview::outcome
