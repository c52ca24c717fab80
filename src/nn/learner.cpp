#include "nn/learner.hpp"

#include <algorithm>
#include <cmath>

#include "features/batch_products.hpp"
#include "manyview/error.hpp"

namespace manyview::nn {
namespace {

constexpr std::size_t piece_units = 64;
constexpr std::size_t piece_rows = 32;  // of a last layer too narrow to cut by units
constexpr float norm_momentum = 0.1F;
constexpr float largest_sane_weight = 1e5F;

std::size_t pieces_of(std::size_t size, std::size_t piece) { return (size + piece - 1) / piece; }

struct Range {
  std::size_t first;
  std::size_t count;
};

Range piece_range(std::size_t piece, std::size_t size, std::size_t length = piece_units) {
  return {piece * length, std::min(length, size - piece * length)};
}

// Runs `work(learner, piece)` for all pieces of all learners as one job.
template <class Count, class Work>
void run_pieces(std::span<Learner> learners, ThreadPool& workers, const Count& count,
                const Work& work) {
  std::size_t total = 0;
  for (Learner& learner : learners) total += count(learner);
  workers.run(total, [&](std::size_t piece, std::size_t) {
    auto learner = learners.begin();
    while (piece >= count(*learner)) piece -= count(*learner++);
    work(*learner, piece);
  });
}

}  // namespace

Learner::Stage::Stage(std::size_t inputs, std::size_t outputs, std::size_t capacity,
                      bool batch_norm)
    : weights(inputs, outputs),
      affine(2, outputs),
      affine_gradient(2, outputs),
      moments(2, outputs),
      running_moments(2, outputs),
      normalised(batch_norm ? capacity : 0, outputs),
      output(capacity, outputs),
      delta(capacity, outputs) {
  std::ranges::fill(affine.value.row(1), 1.0F);
  std::ranges::fill(running_moments.row(1), 1.0F);
}

Learner::Learner(const Shape& shape, std::size_t batch_capacity, Random random)
    : shape_(shape),
      random_(random),
      input_gradient_(shape.needs_input_gradient ? batch_capacity : 0, shape.inputs) {
  std::size_t inputs = shape.inputs;
  for (std::size_t depth = 0; depth <= shape.hidden.size(); ++depth) {
    const bool hidden = depth < shape.hidden.size();
    const std::size_t outputs = hidden ? shape.hidden[depth] : shape.outputs;
    Stage& stage =
        layers_.emplace_back(inputs, outputs, batch_capacity, hidden && shape.batch_norm);
    const float bound = 1 / std::sqrt(static_cast<float>(inputs));  // as in PyTorch
    for (std::size_t row = 0; row < inputs; ++row) {
      for (float& weight : stage.weights.value.row(row))
        weight = bound * (2 * random_.uniform() - 1);
    }
    if (depth > 0 || shape.needs_input_gradient) {
      stage.transposed.assign(pieces_of(inputs, piece_units), Buffer(outputs, piece_units));
    }
    inputs = outputs;
  }
}

bool Learner::splits_rows(std::size_t depth) const {
  return depth > 0 && !is_hidden(depth) && shape_.outputs < 4 * piece_units;
}

std::size_t Learner::forward_pieces(std::size_t depth) const {
  if (splits_rows(depth)) return pieces_of(input_.rows, piece_rows);
  return input_.rows == 0 ? 0 : pieces_of(layers_[depth].output.cols(), piece_units);
}

std::size_t Learner::backward_pieces(std::size_t depth) const {
  return input_.rows == 0 ? 0 : layers_[depth].transposed.size();
}

kernels::HiddenUnits Learner::units(std::size_t depth, std::size_t first) {
  Stage& stage = layers_[depth];
  return {.scale = stage.affine.value[1] + first,
          .shift = stage.affine.value[0] + first,
          .mean = stage.moments[0] + first,
          .variance = stage.moments[1] + first,
          .dropout = shape_.dropout};
}

void Learner::begin_step() {
  if (input_.rows > 1) ++steps_;
  for (Stage& stage : layers_) stage.dropout_counter = static_cast<std::uint32_t>(random_.bits());
  if (input_.is_sparse) input_columns_.assign(input_);
}

void Learner::forward_piece(std::size_t depth, std::size_t piece) {
  Stage& stage = layers_[depth];
  const std::size_t rows = input_.rows;
  if (splits_rows(depth)) {
    const auto [first, count] = piece_range(piece, rows, piece_rows);
    kernels::multiply(layers_[depth - 1].output.all().row_slice(first, count), stage.weights.value,
                      stage.output.all().row_slice(first, count), {.bias = stage.affine.value[0]});
    return;
  }
  const auto [first, count] = piece_range(piece, stage.output.cols());
  const ConstBlock weights = stage.weights.value.all().col_slice(first, count);
  const Block output = stage.output.top(rows).col_slice(first, count);
  const Block product =
      is_normalised(depth) ? stage.normalised.top(rows).col_slice(first, count) : output;
  kernels::Finish finish;
  if (!is_normalised(depth)) finish = {stage.affine.value[0] + first, is_hidden(depth)};
  if (depth == 0) {
    features::project(input_, weights, product, finish);
  } else {
    kernels::multiply(layers_[depth - 1].output.top(rows), weights, product, finish);
  }
  if (!is_normalised(depth)) return;
  kernels::activate(product, units(depth, first),
                    stage.dropout_counter + static_cast<std::uint32_t>(first), output);
  track_moments(stage, first, count);
}

void Learner::track_moments(Stage& stage, std::size_t first, std::size_t count) const {
  if (input_.rows < 2) return;
  // A plain mean over the first steps, so that a short run does not keep the starting values.
  const float momentum = std::max(norm_momentum, 1 / static_cast<float>(steps_));
  for (std::size_t moment = 0; moment < 2; ++moment) {
    float* running = stage.running_moments[moment];
    const float* batch = stage.moments[moment];
    for (std::size_t i = first; i < first + count; ++i)
      running[i] += momentum * (batch[i] - running[i]);
  }
}

// A piece is some of this layer's inputs. Only it reads their weights, so it can also move them.
void Learner::backward_piece(std::size_t depth, std::size_t piece, kernels::AdamStep step) {
  Stage& stage = layers_[depth];
  const std::size_t rows = input_.rows;
  const auto [first, count] = piece_range(piece, stage.weights.value.rows());
  const kernels::Parameters weights = stage.weights.all().row_slice(first, count);
  const ConstBlock delta = stage.delta.top(rows);
  const ConstBlock input = depth > 0 ? layers_[depth - 1].output.top(rows) : input_.block();
  Buffer& input_delta = depth > 0 ? layers_[depth - 1].delta : input_gradient_;

  const Block transposed = stage.transposed[piece].all().col_slice(0, count);
  kernels::transpose(weights.value, transposed);
  kernels::multiply(delta, transposed, input_delta.top(rows).col_slice(first, count));
  kernels::descend(input.col_slice(first, count), delta, weights, step);
  if (!is_hidden(depth) && piece == 0) descend_bias(depth, 0, delta.cols, step);
  if (depth > 0) backward_hidden(depth - 1, first, count, step);
}

void Learner::backward_hidden(std::size_t depth, std::size_t first, std::size_t count,
                              kernels::AdamStep step) {
  Stage& stage = layers_[depth];
  const auto piece = [&](Buffer& buffer) {
    return buffer.top(input_.rows).col_slice(first, count);
  };
  if (shape_.batch_norm) {
    const Block gradient = stage.affine_gradient.all().col_slice(first, count);
    kernels::activate_backward(piece(stage.delta), piece(stage.normalised), piece(stage.output),
                               units(depth, first), gradient[1], gradient[0]);
    kernels::adam_update(gradient, stage.affine.all().col_slice(first, count), step);
  } else {
    kernels::relu_backward(piece(stage.delta), piece(stage.output));
    descend_bias(depth, first, count, step);
  }
  if (depth == 0 && !shape_.needs_input_gradient) descend_first_layer(first, count, step);
}

void Learner::descend_bias(std::size_t depth, std::size_t first, std::size_t count,
                           kernels::AdamStep step) {
  Stage& stage = layers_[depth];
  const Block gradient = stage.affine_gradient.top(1).col_slice(first, count);
  kernels::column_sums(stage.delta.top(input_.rows).col_slice(first, count), gradient[0]);
  kernels::adam_update(gradient, stage.affine.all().col_slice(first, count), step);
}

void Learner::descend_first_layer(std::size_t first, std::size_t count, kernels::AdamStep step) {
  Stage& stage = layers_.front();
  const ConstBlock delta = stage.delta.top(input_.rows).col_slice(first, count);
  const kernels::Parameters weights = stage.weights.all().col_slice(first, count);
  if (input_.is_sparse) {
    kernels::descend_sparse(input_columns_.block(), input_columns_.used(), delta, weights, step);
  } else {
    kernels::descend(input_.block(), delta, weights, step);
  }
}

// Cutting networks into pieces costs about a third more time.
bool is_lopsided(std::span<const Learner> learners, std::size_t threads) {
  double total = 0;
  double largest = 0;
  for (const Learner& learner : learners) {
    const double size = learner_bytes(learner.shape_, learner.layers_[0].output.rows(), false);
    total += size;
    largest = std::max(largest, size);
  }
  return largest > 1.3 * total / static_cast<double>(threads);
}

void forward(std::span<Learner> learners, ThreadPool& workers) {
  divide(learners, workers, [&](std::size_t first, std::size_t count, ThreadPool& own) {
    const std::span<Learner> some = learners.subspan(first, count);
    for (Learner& learner : some) learner.begin_step();
    for (std::size_t depth = 0; depth < some.front().layers_.size(); ++depth) {
      run_pieces(
          some, own, [&](const Learner& learner) { return learner.forward_pieces(depth); },
          [&](Learner& learner, std::size_t piece) { learner.forward_piece(depth, piece); });
    }
  });
}

void backward(std::span<Learner> learners, kernels::AdamStep step, ThreadPool& workers) {
  divide(learners, workers, [&](std::size_t first, std::size_t count, ThreadPool& own) {
    for (std::size_t depth = learners.front().layers_.size(); depth-- > 0;) {
      run_pieces(
          learners.subspan(first, count), own,
          [&](const Learner& learner) { return learner.backward_pieces(depth); },
          [&](Learner& learner, std::size_t piece) { learner.backward_piece(depth, piece, step); });
    }
  });
}

Network Learner::freeze() const {
  Network network;
  for (std::size_t depth = 0; depth < layers_.size(); ++depth) {
    const Stage& stage = layers_[depth];
    const std::size_t outputs = stage.output.cols();
    Layer& layer = network.layers.emplace_back(Layer{stage.weights.value, Buffer(1, outputs)});
    std::vector<float> gains(outputs, 1);
    for (std::size_t i = 0; i < outputs; ++i) {
      if (is_normalised(depth)) {
        gains[i] = stage.affine.value[1][i] /
                   std::sqrt(stage.running_moments[1][i] + kernels::norm_epsilon);
      }
      layer.bias[0][i] = stage.affine.value[0][i] - gains[i] * stage.running_moments[0][i];
      if (!std::isfinite(layer.bias[0][i])) throw_diverged();
    }
    for (std::size_t row = 0; row < layer.weights.rows(); ++row) {
      for (std::size_t i = 0; i < outputs; ++i) {
        if (!(std::abs(layer.weights[row][i]) < largest_sane_weight)) throw_diverged();
        layer.weights[row][i] *= gains[i];
      }
    }
  }
  return network;
}

double learner_bytes(const Shape& shape, std::size_t batch_capacity, bool sparse) {
  const auto rows = static_cast<double>(batch_capacity);
  auto inputs = static_cast<double>(shape.inputs);
  double floats = sparse ? 0 : rows * inputs;
  for (std::size_t depth = 0; depth <= shape.hidden.size(); ++depth) {
    const auto outputs =
        static_cast<double>(depth < shape.hidden.size() ? shape.hidden[depth] : shape.outputs);
    floats += (4 * inputs + 3 * rows) * outputs;  // weights, two moments and the frozen copy
    inputs = outputs;
  }
  return floats * sizeof(float);
}

void throw_diverged() {
  throw Error("training diverged, and no model was made; lower the learning rate");
}

}  // namespace manyview::nn
