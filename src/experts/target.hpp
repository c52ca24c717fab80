#pragma once

#include <cstddef>
#include <span>

#include "dataset/labels.hpp"
#include "kernels/block.hpp"
#include "nn/loop.hpp"

// What is predicted. Experts and their pool know an outcome only through these two interfaces.
namespace manyview::experts {

/// The two kinds of output that an expert may give.
enum class Form {
  network,  ///< What `Target::network_loss` trains, such as the logarithm of evidence.
  score,    ///< What `Target::pool_loss` judges, such as log odds less those of the prior.
};

/// What an expert's outputs mean. It is part of a model.
class Link {
 public:
  virtual ~Link() = default;

  /// How many numbers an expert gives for a row.
  [[nodiscard]] virtual std::size_t outputs() const = 0;

  /// An opinion is an output on the scale on which experts add up, with 0 for "as usual".
  /// `opinions` may be `outputs`.
  virtual void to_opinions(Form form, ConstBlock outputs, Block opinions) const = 0;

  /// Turns a gradient by the opinions into the gradient by `outputs`.
  virtual void to_output_gradient(Form form, ConstBlock outputs, Block gradient) const = 0;

  /// How much evidence each row of outputs stands for.
  virtual void total_evidence(Form form, ConstBlock outputs, std::span<float> totals) const = 0;

  /// Rises with the odds that two opinions are about one sample, and not about two.
  [[nodiscard]] virtual float agreement(std::span<const float> one,
                                        std::span<const float> other) const = 0;
};

/// The known outcomes of the training rows, with their losses.
class Target {
 public:
  virtual ~Target() = default;

  [[nodiscard]] virtual const Link& link() const = 0;

  /// Groups of like outcomes, by which folds are balanced and columns are ranked.
  /// A row whose outcome is unknown has none.
  [[nodiscard]] virtual const dataset::EncodedLabels& strata() const = 0;

  /// Of a row in every loss. The mean over the rows is 1.
  [[nodiscard]] virtual float weight(std::size_t row) const = 0;

  /// The mean loss of a step, given a network's `outputs` for `rows`, which are those of the step
  /// that it has a view of. Writes the gradient, and may overwrite the outputs.
  virtual double network_loss(const nn::Step& step, std::span<const std::size_t> rows,
                              Block outputs, Block gradient) const = 0;

  /// The negative log-likelihood of a row's outcome under a pooled opinion, and its gradient.
  virtual double pool_loss(std::size_t row, std::span<const float> pooled,
                           std::span<float> gradient) const = 0;

  /// The first and second derivatives of `pool_loss` by each score, for many rows at once.
  virtual void derivatives(std::span<const std::size_t> rows, ConstBlock scores, Block gradient,
                           Block curvature) const = 0;

  /// The variance of the noise, as a multiple of what `pool_loss` assumes, given its mean.
  [[nodiscard]] virtual double dispersion(double /*mean_loss*/) const { return 1; }

  /// For an outcome that is more or less: how far each row's lies above what is usual. Else empty.
  [[nodiscard]] virtual std::span<const float> residuals() const { return {}; }

  /// The figure that a user knows, such as accuracy, for some rows with a weight and an opinion
  /// each.
  [[nodiscard]] virtual double score(std::span<const std::size_t> rows,
                                     std::span<const float> weights, ConstBlock pooled) const = 0;
};

}  // namespace manyview::experts
