#include "experts/estimator.hpp"

#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"

namespace manyview::experts {

Buffer Path::mean_of_steps(ConstBlock points) {
  Buffer mean(points.rows / steps, points.cols);
  for (std::size_t point = 0; point < points.rows; ++point) {
    kernels::add_scaled(mean.row(point / steps), 1.0F / steps, points.row(point));
  }
  return mean;
}

Buffer Path::through_weights(ConstBlock gradient, ConstBlock weights) {
  const Buffer turned = linalg::transposed(weights);
  Buffer earlier(gradient.rows, weights.rows);
  kernels::multiply(gradient, turned, earlier);
  return earlier;
}

void Path::attribute_linear(ConstBlock weights, ConstBlock gradient, features::Batch& input) {
  if (input.is_sparse) {
    auto& [starts, columns, values] = input.sparse;
    for (std::size_t i = 0; i < input.rows; ++i) {
      for (std::size_t at = starts[i]; at < starts[i + 1]; ++at) {
        values[at] *= kernels::dot(weights.row(columns[at]), gradient.row(i));
      }
    }
    return;
  }
  const Buffer by_input = through_weights(weights, gradient);  // turns the smaller of the two
  for (std::size_t i = 0; i < input.rows; ++i) {
    for (std::size_t at = 0; at < input.cols; ++at) input.dense[i][at] *= by_input[at][i];
  }
}

}  // namespace manyview::experts
