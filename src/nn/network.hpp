#pragma once

#include <array>
#include <vector>

#include "features/batch.hpp"
#include "kernels/matmul.hpp"
#include "store/archive.hpp"

namespace manyview::nn {

struct Layer {
  Buffer weights;  ///< One row for each input.
  Buffer bias;     ///< One row.
};

/// A trained network, with BatchNorm folded into its weights and ReLU between its layers.
struct Network {
  using Workspace = std::array<Buffer, 2>;

  std::vector<Layer> layers;
  Buffer paired{};  ///< The first layer's weights at half their size, if they fit without loss.

  [[nodiscard]] std::size_t outputs() const { return layers.back().weights.cols(); }

  /// Rounds the first layer's weights to half their size in a file. For dense inputs they then fit
  /// in `paired`, which speeds up a lone row.
  void halve_first_layer(bool is_sparse);

  /// The result lies in `workspace`, which allocates only to grow.
  [[nodiscard]] Block apply(const features::Batch& input, Workspace& workspace) const;

  [[nodiscard]] static Network load(const store::Reader& in, std::size_t inputs,
                                    std::size_t outputs);
};

void save(const Layer& layer, const store::Writer& out);
void save(const Network& network, const store::Writer& out);

}  // namespace manyview::nn
