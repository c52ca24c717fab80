#pragma once

#include <vector>

#include "experts/target.hpp"

namespace manyview::targets {

using experts::Form;
using experts::Link;
using experts::Target;

/// One output, which is its own opinion.
class IdentityLink final : public Link {
 public:
  [[nodiscard]] std::size_t outputs() const override { return 1; }
  void to_opinions(Form form, ConstBlock outputs, Block opinions) const override;
  void to_output_gradient(Form /*form*/, ConstBlock /*outputs*/,
                          Block /*gradient*/) const override {}
  void total_evidence(Form form, ConstBlock outputs, std::span<float> totals) const override;
  [[nodiscard]] float agreement(std::span<const float> one,
                                std::span<const float> other) const override;
};

/// An outcome that is more or less, and that one number predicts. It needs only its loss.
class Ordered : public Target {
 public:
  [[nodiscard]] const Link& link() const final { return link_; }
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

 private:
  IdentityLink link_;
};

}  // namespace manyview::targets
