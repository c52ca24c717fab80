#pragma once

#include <vector>

#include "experts/estimator.hpp"
#include "experts/problem.hpp"
#include "features/features.hpp"

namespace manyview::experts {

/// Kernel ridge regression on one or more dense views. With dᵥ the squared distance in view v,
/// scaled so that the view has a total variance of ½, the kernel is
///
///     k = ½ meanᵥ exp(−dᵥ) + ½ exp(−meanᵥ dᵥ)
///
/// A blank view counts by the distances that a usual row of it would have.
class KernelRidge final : public Estimator {
 public:
  static constexpr std::string_view name = "kernel";

  /// One for each penalty. It learns from all of `rows`, which are the sample's, but keeps only
  /// means of them as its landmarks (Nyström's method).
  [[nodiscard]] static std::vector<KernelRidge> fit(const features::Features& features,
                                                    ConstBlock rows, const WeightedRows& sample,
                                                    const Target& target,
                                                    std::span<const float> penalties);
  [[nodiscard]] static KernelRidge load(const store::Reader& in, const features::Features& inputs,
                                        std::size_t outputs);

  [[nodiscard]] std::string_view kind() const override { return name; }
  [[nodiscard]] ConstBlock predict(const features::Batch& input,
                                   Workspace& workspace) const override;
  [[nodiscard]] std::unique_ptr<Path> path(const features::Batch& input) const override;
  void save(const store::Writer& out) const override;

 private:
  class KernelPath;

  struct Part {
    std::size_t first = 0;  // among the inputs
    std::size_t width = 0;
    float gain = 1;        // of its squared distances
    float usual_norm = 0;  // squared, and without the gain
    Buffer paired{};       // its landmarks at half their size, for a lone row
  };

  explicit KernelRidge(const features::Features& features);
  [[nodiscard]] Buffer choose_landmarks(ConstBlock rows, std::span<const int> strata) const;
  void measure_landmarks();
  [[nodiscard]] float squared_norm(const Part& part, const float* row) const;

  /// xᵥ · landmarkᵥ for each row x and each landmark.
  void dot_products(const Part& part, ConstBlock rows, Block out) const;
  void kernel(ConstBlock rows, Block out) const;

  std::vector<Part> parts_;
  Buffer landmarks_;     // one a column, rounded to bfloat16
  Buffer norms_;         // of the landmarks, squared: a row for each part
  Buffer coefficients_;  // a row for each landmark
};

}  // namespace manyview::experts
