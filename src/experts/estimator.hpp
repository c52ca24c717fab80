#pragma once

#include <memory>
#include <string_view>

#include "experts/target.hpp"
#include "features/batch.hpp"
#include "nn/network.hpp"
#include "store/archive.hpp"

namespace manyview::experts {

using Workspace = nn::Network::Workspace;

/// An estimator along the straight line from 0, the training mean, to each row of a batch.
class Path {
 public:
  /// Midpoints of equal stretches. Step s of row i is point `i * steps + s`.
  static constexpr std::size_t steps = 32;

  virtual ~Path() = default;

  /// A row for each point.
  [[nodiscard]] virtual ConstBlock outputs() const = 0;

  /// Given the gradient of some quantity by `outputs()`, replaces each value of `input`, a copy of
  /// the batch, by its share of that quantity's change along the line.
  virtual void attribute(ConstBlock gradient, features::Batch& input) const = 0;

 protected:
  /// How far along its line a point lies, from 0 to 1.
  [[nodiscard]] static float along(std::size_t point) {
    return (static_cast<float>(point % steps) + 0.5F) / steps;
  }

  /// From a row for each point to a row for each line.
  [[nodiscard]] static Buffer mean_of_steps(ConstBlock points);

  /// gradient · weightsᵀ
  [[nodiscard]] static Buffer through_weights(ConstBlock gradient, ConstBlock weights);

  /// `attribute` for the product input · weights, given each line's mean gradient by it.
  static void attribute_linear(ConstBlock weights, ConstBlock gradient, features::Batch& input);
};

/// A fitted function from scaled columns to a target's outputs, such as a network.
class Estimator {
 public:
  virtual ~Estimator() = default;

  /// The name of its `Kind`.
  [[nodiscard]] virtual std::string_view kind() const = 0;

  [[nodiscard]] virtual Form form() const { return Form::score; }

  /// Whether a view that is partly trusted may be scaled towards 0. Otherwise it is whole or blank.
  [[nodiscard]] virtual bool takes_faded_views() const { return false; }

  /// The result lies in `workspace`, which allocates only to grow. No row depends on another.
  [[nodiscard]] virtual ConstBlock predict(const features::Batch& input,
                                           Workspace& workspace) const = 0;

  [[nodiscard]] virtual std::unique_ptr<Path> path(const features::Batch& input) const = 0;

  virtual void save(const store::Writer& out) const = 0;
};

}  // namespace manyview::experts
