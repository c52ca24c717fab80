#include "experts/network.hpp"

#include "features/batch_products.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::experts {
namespace {

// The first layer is linear along the line, so it is applied once a row, not once a step.
// That is what keeps a view of 60,000 columns fast.
class NetworkPath final : public Path {
 public:
  NetworkPath(const nn::Network& network, const features::Batch& input) : network_(network) {
    for (const nn::Layer& layer : network.layers) {
      values_.emplace_back(input.rows * steps, layer.weights.cols());
    }
    const nn::Layer& first = network.layers.front();
    Buffer ends(input.rows, first.weights.cols());
    features::project(input, first.weights, ends);
    for (std::size_t point = 0; point < input.rows * steps; ++point) {
      kernels::add_scaled(values_[0].row(point), along(point), ends.row(point / steps));
      kernels::add_scaled(values_[0].row(point), 1, first.bias.row(0));
    }
    for (std::size_t depth = 1; depth < values_.size(); ++depth) {
      const nn::Layer& layer = network.layers[depth];
      kernels::apply(kernels::Function::relu, values_[depth - 1], values_[depth - 1]);
      kernels::multiply(values_[depth - 1], layer.weights, values_[depth], {.bias = layer.bias[0]});
    }
  }

  [[nodiscard]] ConstBlock outputs() const override { return values_.back(); }

  void attribute(ConstBlock gradient, features::Batch& input) const override {
    Buffer earlier;
    for (std::size_t depth = values_.size() - 1; depth > 0; --depth) {
      earlier = through_weights(gradient, network_.layers[depth].weights);
      for (std::size_t point = 0; point < earlier.rows(); ++point) {
        const float* active = values_[depth - 1][point];
        for (float& slope : earlier.row(point)) slope = *active++ > 0 ? slope : 0;
      }
      gradient = earlier;
    }
    attribute_linear(network_.layers.front().weights, mean_of_steps(gradient), input);
  }

 private:
  const nn::Network& network_;
  std::vector<Buffer> values_;  // after each layer
};

}  // namespace

std::unique_ptr<Path> NetworkEstimator::path(const features::Batch& input) const {
  return std::make_unique<NetworkPath>(network_, input);
}

}  // namespace manyview::experts
