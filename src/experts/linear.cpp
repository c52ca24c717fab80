#include "experts/linear.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"

namespace manyview::experts {

class Linear::LinearPath final : public Path {
 public:
  LinearPath(const Linear& linear, const features::Batch& input)
      : weights_(linear.weights_), outputs_(input.rows * steps, weights_.cols) {
    Buffer ends(input.rows, weights_.cols);
    kernels::multiply(input.block(), weights_, ends);
    for (std::size_t point = 0; point < outputs_.rows(); ++point) {
      kernels::add_scaled(outputs_.row(point), along(point), ends.row(point / steps));
      linear.add_biases(input.dense[point / steps], outputs_.row(point));
    }
  }

  [[nodiscard]] ConstBlock outputs() const override { return outputs_; }

  void attribute(ConstBlock gradient, features::Batch& input) const override {
    attribute_linear(weights_, mean_of_steps(gradient), input);
  }

 private:
  ConstBlock weights_;
  Buffer outputs_;
};

Linear::Linear(const features::Features& inputs, Buffer weights, Buffer biases)
    : weights_(std::move(weights)), biases_(std::move(biases)) {
  for (const auto& part : inputs.parts) widths_.push_back(part.scaler.outputs());
}

void Linear::add_biases(const float* input, std::span<float> out) const {
  for (std::size_t p = 0; p < widths_.size(); input += widths_[p++]) {
    if (std::any_of(input, input + widths_[p], [](float x) { return x != 0; }))
      kernels::add_scaled(out, 1, biases_.row(p));
  }
}

ConstBlock Linear::predict(const features::Batch& input, Workspace& workspace) const {
  const Block out = workspace[0].scratch(input.rows, weights_.cols());
  kernels::multiply(input.block(), weights_, out);
  for (std::size_t i = 0; i < input.rows; ++i) add_biases(input.dense[i], out.row(i));
  return out;
}

std::unique_ptr<Path> Linear::path(const features::Batch& input) const {
  return std::make_unique<LinearPath>(*this, input);
}

void Linear::save(const store::Writer& out) const {
  out.tensor("weights", weights_);
  out.tensor("biases", biases_);
}

Linear Linear::load(const store::Reader& in, const features::Features& inputs,
                    std::size_t outputs) {
  in.require(!inputs.is_sparse(), "input");
  return {inputs, in.tensor("weights", inputs.width(), outputs),
          in.tensor("biases", inputs.parts.size(), outputs)};
}

Buffer even_inputs(const dataset::CheckedTables& tables, const Member& member, const Rows& rows,
                   std::vector<float>& gains) {
  const auto& parts = member.features.parts;
  const std::size_t cols = member.features.width();
  Buffer inputs(rows.size(), cols + parts.size());
  features::Batch batch;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    member.read({tables, {&rows[i], 1}}, batch);
    std::ranges::copy(batch.block().row(0), inputs[i]);
  }
  for (std::size_t p = 0; p < parts.size(); ++p) {
    const std::size_t first = gains.size(), width = parts[p].scaler.outputs();
    double squares = 1e-12;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::span<const float> own = inputs.row(i).subspan(first, width);
      squares += kernels::dot(own, own);
      inputs[i][cols + p] = std::ranges::any_of(own, [](float x) { return x != 0; }) ? 1 : 0;
    }
    gains.resize(first + width,
                 static_cast<float>(std::sqrt(static_cast<double>(rows.size()) / squares)));
  }
  for (std::size_t i = 0; i < rows.size(); ++i)
    std::ranges::transform(inputs.row(i), gains, inputs[i], std::multiplies());
  return inputs;
}

}  // namespace manyview::experts
