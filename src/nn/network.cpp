#include "nn/network.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/rows.hpp"
#include "features/batch_products.hpp"
#include "kernels/bfloat.hpp"
#include "linalg/points.hpp"

namespace manyview::nn {
namespace {

Buffer with_zeros(const store::Reader& layer, std::size_t inputs) {
  const Buffer kept = layer.tensor("weights");
  const std::vector<std::int32_t> positions = layer.integers("inputs");
  layer.require(positions.size() == kept.rows(), "inputs");
  require_memory(4.0 * static_cast<double>(inputs) * static_cast<double>(kept.all().stride),
                 "opening this model");
  Buffer weights(inputs, kept.cols());
  for (std::size_t i = 0; i < kept.rows(); ++i) {
    const auto input = static_cast<std::size_t>(positions[i]);
    layer.require(input < inputs, "inputs");
    std::ranges::copy(kept.row(i), weights[input]);
  }
  return weights;
}

}  // namespace

void Network::halve_first_layer(bool is_sparse) {
  kernels::round_to_bfloat(layers.front().weights);
  if (!is_sparse) paired = kernels::pair_rows(layers.front().weights);
}

Block Network::apply(const features::Batch& input, Workspace& workspace) const {
  Block values;
  for (std::size_t depth = 0; depth < layers.size(); ++depth) {
    const Layer& layer = layers[depth];
    const Block out = workspace[depth % 2].scratch(input.rows, layer.weights.cols());
    const kernels::Finish finish{.bias = layer.bias[0], .relu = depth + 1 < layers.size()};
    if (depth > 0) {
      kernels::multiply(values, layer.weights, out, finish);
    } else if (input.rows == 1 && !input.is_sparse && paired.rows() > 0) {
      kernels::multiply_paired(input.block(), paired, out, finish);
    } else {
      features::project(input, layer.weights, out, finish);
    }
    values = out;
  }
  return values;
}

void save(const Layer& layer, const store::Writer& out) {
  Rows kept = row_range(0, layer.weights.rows());
  std::erase_if(kept, [&](std::size_t input) {
    return std::ranges::all_of(layer.weights.row(input), [](float weight) { return weight == 0; });
  });
  if (kept.empty() || kept.size() == layer.weights.rows()) {
    out.tensor("weights", layer.weights);
  } else {
    out.tensor("weights", linalg::copy_rows(layer.weights, kept));
    out.integers("inputs", std::vector<std::int32_t>(kept.begin(), kept.end()));
    out.count("omits_zeros", 1);
  }
  out.tensor("bias", layer.bias);
}

void save(const Network& network, const store::Writer& out) { out.list("layer", network.layers); }

Network Network::load(const store::Reader& in, std::size_t inputs, std::size_t outputs) {
  Network network{in.list("layer", [&](const store::Reader& layer) {
    Buffer weights = layer.has("omits_zeros") ? with_zeros(layer, inputs) : layer.tensor("weights");
    layer.require(weights.rows() == inputs, "weights");
    inputs = weights.cols();
    return Layer{std::move(weights), layer.tensor("bias", 1, inputs)};
  })};
  in.require(!network.layers.empty() && network.outputs() == outputs, "layer");
  network.paired = kernels::pair_rows(network.layers.front().weights);
  return network;
}

}  // namespace manyview::nn
