#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "base/thread_pool.hpp"
#include "kernels/layer.hpp"
#include "nn/network.hpp"
#include "nn/sparse_columns.hpp"

namespace manyview::nn {

/// One or more hidden layers of Linear, optional BatchNorm, and ReLU; then a Linear one.
struct Shape {
  std::size_t inputs = 0;
  std::vector<std::size_t> hidden{};
  std::size_t outputs = 0;
  bool batch_norm = false;
  float dropout = 0;  ///< Only with BatchNorm.
  bool needs_input_gradient = false;
};

/// Values that Adam moves, with its moments.
struct Trainable {
  Buffer value, mean, square;

  Trainable(std::size_t rows, std::size_t cols)
      : value(rows, cols), mean(rows, cols), square(rows, cols) {}
  [[nodiscard]] kernels::Parameters all() { return {value, mean, square}; }
};

/// A network in training. A step fills `input`, calls `forward`, writes `output_gradient` and calls
/// `backward`. Each layer is cut into pieces of units, and a piece does all its work on one core.
class Learner {
 public:
  Learner(const Shape& shape, std::size_t batch_capacity, Random random);

  [[nodiscard]] features::Batch& input() { return input_; }
  [[nodiscard]] Block output() { return layers_.back().output.top(input_.rows); }
  /// Its padding must stay zero.
  [[nodiscard]] Block output_gradient() { return layers_.back().delta.top(input_.rows); }
  [[nodiscard]] ConstBlock input_gradient() const { return input_gradient_.top(input_.rows); }

  [[nodiscard]] Trainable& weights(std::size_t depth) { return layers_[depth].weights; }
  /// Row 0 is the bias, or BatchNorm's shift; row 1 is BatchNorm's scale.
  [[nodiscard]] Trainable& affine(std::size_t depth) { return layers_[depth].affine; }

  /// The network for prediction. Throws if training diverged.
  [[nodiscard]] Network freeze() const;

  friend bool is_lopsided(std::span<const Learner> learners, std::size_t threads);
  friend void forward(std::span<Learner> learners, ThreadPool& workers);
  friend void backward(std::span<Learner> learners, kernels::AdamStep step, ThreadPool& workers);

 private:
  struct Stage {
    Stage(std::size_t inputs, std::size_t outputs, std::size_t capacity, bool batch_norm);

    Trainable weights;
    Trainable affine;
    Buffer affine_gradient;
    Buffer moments;          // rows: the batch's mean and variance
    Buffer running_moments;  // the same, averaged over recent batches
    Buffer normalised;
    Buffer output;
    Buffer delta;
    std::vector<Buffer> transposed;  // of each piece of `weights`' rows
    std::uint32_t dropout_counter = 0;
  };

  [[nodiscard]] bool is_hidden(std::size_t depth) const { return depth + 1 < layers_.size(); }
  [[nodiscard]] bool is_normalised(std::size_t depth) const {
    return shape_.batch_norm && is_hidden(depth);
  }
  [[nodiscard]] bool splits_rows(std::size_t depth) const;
  [[nodiscard]] std::size_t forward_pieces(std::size_t depth) const;
  [[nodiscard]] std::size_t backward_pieces(std::size_t depth) const;
  [[nodiscard]] kernels::HiddenUnits units(std::size_t depth, std::size_t first);

  void begin_step();
  void forward_piece(std::size_t depth, std::size_t piece);
  void backward_piece(std::size_t depth, std::size_t piece, kernels::AdamStep step);
  void backward_hidden(std::size_t depth, std::size_t first, std::size_t count,
                       kernels::AdamStep step);
  void descend_bias(std::size_t depth, std::size_t first, std::size_t count,
                    kernels::AdamStep step);
  void descend_first_layer(std::size_t first, std::size_t count, kernels::AdamStep step);
  void track_moments(Stage& stage, std::size_t first, std::size_t count) const;

  Shape shape_;
  Random random_;
  std::size_t steps_ = 0;
  std::vector<Stage> layers_;
  features::Batch input_;
  SparseColumns input_columns_;
  Buffer input_gradient_;
};

/// Whether one of the networks is so large that the other threads would wait for it.
[[nodiscard]] bool is_lopsided(std::span<const Learner> learners, std::size_t threads);

/// Calls `work(first, count, workers)` for ranges of the learners. A thread takes whole networks if
/// it can, since their values then stay in its cache and it meets the others less often.
template <class Work>
void divide(std::span<const Learner> learners, ThreadPool& workers, const Work& work) {
  if (workers.size() == 1 || is_lopsided(learners, workers.size())) {
    work(0, learners.size(), workers);
    return;
  }
  ThreadPool alone(1);
  workers.run(learners.size(), [&](std::size_t i, std::size_t) { work(i, 1, alone); });
}

/// The learners have the same depth. One with an empty input is skipped.
void forward(std::span<Learner> learners, ThreadPool& workers);
void backward(std::span<Learner> learners, kernels::AdamStep step, ThreadPool& workers);

/// More threads than this would only wait, on networks of the usual width.
constexpr std::size_t useful_threads(std::size_t networks) { return 4 * networks; }

/// The bytes that a `Learner` of this shape takes.
[[nodiscard]] double learner_bytes(const Shape& shape, std::size_t batch_capacity, bool sparse);

[[noreturn]] void throw_diverged();

}  // namespace manyview::nn
