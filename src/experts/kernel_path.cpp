#include <algorithm>

#include "experts/kernel_ridge.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::experts {

// At t · x, a view's squared distance to the landmark l is gain · (t² |x|² − 2 t x · l + |l|²), so
// one product a row serves the whole line.
class KernelRidge::KernelPath final : public Path {
 public:
  KernelPath(const KernelRidge& ridge, const features::Batch& input)
      : ridge_(ridge),
        input_(input),
        outputs_(input.rows * steps, ridge.coefficients_.cols()),
        share_(1 / static_cast<float>(ridge.parts_.size())) {
    for (std::size_t i = 0; i < input.rows; ++i) {
      Terms terms = terms_of(i);
      for (const Buffer& own : terms.own) {
        for (std::size_t s = 0; s < steps; ++s) {
          kernels::add_scaled(terms.joined.row(s), share_, own.row(s));
        }
      }
      const Block line = outputs_.all().row_slice(i * steps, steps);
      kernels::multiply(terms.joined, ridge.coefficients_, line);
      for (std::size_t s = 0; s < steps; ++s) {
        for (float& value : line.row(s)) value /= 2;
      }
    }
  }

  [[nodiscard]] ConstBlock outputs() const override { return outputs_; }

  // ∂k / ∂x = −gain · share · (own + joined) · (t x − l)
  void attribute(ConstBlock gradient, features::Batch& input) const override {
    std::vector<float> pull(ridge_.landmarks_.cols());
    for (std::size_t i = 0; i < input.rows; ++i) {
      const Terms terms = terms_of(i);
      const Buffer by_kernel =
          through_weights(gradient.row_slice(i * steps, steps), ridge_.coefficients_);
      for (std::size_t p = 0; p < ridge_.parts_.size(); ++p) {
        const Part& part = ridge_.parts_[p];
        std::ranges::fill(pull, 0.0F);
        float push = 0;
        for (std::size_t s = 0; s < steps; ++s) {
          const float *own = terms.own[p][s], *joined = terms.joined[s], *slope = by_kernel[s];
          for (std::size_t j = 0; j < pull.size(); ++j) pull[j] += slope[j] * (own[j] + joined[j]);
          push += along(s) * (kernels::dot(by_kernel.row(s), terms.own[p].row(s)) +
                              kernels::dot(by_kernel.row(s), terms.joined.row(s)));
        }
        for (std::size_t at = part.first; at < part.first + part.width; ++at) {
          float& x = input.dense[i][at];
          x *= part.gain * share_ / steps *
               (kernels::dot(pull, ridge_.landmarks_.row(at)) - push * x);
        }
      }
    }
  }

 private:
  // The kernel's exponentials along one line: a row for each step, a column for each landmark.
  struct Terms {
    std::vector<Buffer> own;
    Buffer joined;
  };

  [[nodiscard]] Terms terms_of(std::size_t i) const {
    const std::size_t landmarks = ridge_.landmarks_.cols();
    Terms terms{{}, Buffer(steps, landmarks)};
    Buffer dots(1, landmarks);
    for (std::size_t p = 0; p < ridge_.parts_.size(); ++p) {
      const Part& part = ridge_.parts_[p];
      ridge_.dot_products(part, input_.block().row_slice(i, 1), dots);
      const std::span<const float> x(input_.dense[i] + part.first, part.width);
      const bool blank = kernels::dot(x, x) == 0;
      const float norm = ridge_.squared_norm(part, input_.dense[i]);
      Buffer& own = terms.own.emplace_back(steps, landmarks);
      for (std::size_t s = 0; s < steps; ++s) {
        const float t = blank ? 1 : along(s);
        std::ranges::fill(own.row(s), -part.gain * t * t * norm);
        kernels::add_scaled(own.row(s), 2 * part.gain * t, dots.row(0));
        kernels::add_scaled(own.row(s), -part.gain, ridge_.norms_.row(p));
        kernels::add_scaled(terms.joined.row(s), share_, own.row(s));
      }
      kernels::apply(kernels::Function::exp, own, own);
    }
    kernels::apply(kernels::Function::exp, terms.joined, terms.joined);
    return terms;
  }

  const KernelRidge& ridge_;
  features::Batch input_;
  Buffer outputs_;
  float share_;
};

std::unique_ptr<Path> KernelRidge::path(const features::Batch& input) const {
  return std::make_unique<KernelPath>(*this, input);
}

}  // namespace manyview::experts
