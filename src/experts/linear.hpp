#pragma once

#include "experts/expert.hpp"
#include "features/features.hpp"

namespace manyview::experts {

/// A linear function of dense views. Each view has a bias of its own, which a blank one leaves out.
class Linear final : public Estimator {
 public:
  static constexpr std::string_view name = "linear";

  /// `weights` has a row for each input, and `biases` one for each view.
  Linear(const features::Features& inputs, Buffer weights, Buffer biases);
  [[nodiscard]] static Linear load(const store::Reader& in, const features::Features& inputs,
                                   std::size_t outputs);

  [[nodiscard]] std::string_view kind() const override { return name; }
  [[nodiscard]] ConstBlock predict(const features::Batch& input,
                                   Workspace& workspace) const override;
  [[nodiscard]] std::unique_ptr<Path> path(const features::Batch& input) const override;
  void save(const store::Writer& out) const override;

 private:
  class LinearPath;

  void add_biases(const float* input, std::span<float> out) const;

  std::vector<std::size_t> widths_;  // of the views
  Buffer weights_;
  Buffer biases_;
};

/// The member's inputs with each view scaled to a mean square of 1, by the `gains`. After them
/// comes a column for each view's bias, which is 1 where the view is not blank.
[[nodiscard]] Buffer even_inputs(const dataset::CheckedTables& tables, const Member& member,
                                 const Rows& rows, std::vector<float>& gains);

}  // namespace manyview::experts
