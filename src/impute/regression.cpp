#include "impute/regression.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/points.hpp"

namespace manyview::impute {
namespace {

constexpr std::size_t most_sources = 8, least_shared_rows = 10;
constexpr std::size_t penalties = 13;

float penalty_at(std::size_t step) { return std::pow(10.0F, static_cast<float>(step) / 2 - 2); }

// The least squares with no negative weight, by coordinate descent. Pairs of sources are seen on
// different rows, so their moments need not fit together, which the ridge allows for.
std::vector<float> stacking_weights(ConstBlock moments, const Rows& available) {
  std::vector<float> weights(moments.cols);
  for (int sweep = 0; sweep < 30; ++sweep) {
    for (const std::size_t s : available) {
      weights[s] = 0;
      const float rest = moments[moments.cols][s] - kernels::dot(moments.row(s), weights);
      weights[s] = std::clamp(rest / (1.02F * moments[s][s] + 1e-12F), 0.0F, 1.5F);
    }
  }
  return weights;
}

}  // namespace

// In the inputs' own axes the ridge is diagonal. A row's leverage h, with 1 / n for the intercept,
// turns its residual r into r / (1 − h) without it.
Ridge Ridge::fit(std::size_t source, Buffer inputs, Buffer& targets) {
  const auto rows = static_cast<float>(inputs.rows());
  const std::size_t outputs = targets.cols();
  const std::vector<float> centre = linalg::spread_of(inputs).mean,
                           mean = linalg::spread_of(targets).mean;
  linalg::subtract(inputs, centre);
  linalg::subtract(targets, mean);
  const auto [axes, variances] =
      linalg::principal_axes(inputs, std::min(inputs.rows(), inputs.cols()), Random(0), 1);
  const Buffer scores = linalg::product(inputs, axes);
  Buffer products(axes.cols(), outputs), errors(penalties, outputs);
  kernels::multiply_transposed(scores, targets, products);
  std::vector<Buffer> slopes(penalties, products), left_out;
  for (std::size_t step = 0; step < penalties; ++step) {
    std::vector<float> gains;
    for (std::size_t a = 0; a < axes.cols(); ++a) {
      gains.push_back(1 / (rows * variances[a] + penalty_at(step)));
      for (float& slope : slopes[step].row(a)) slope *= gains[a];
    }
    Buffer& guesses = left_out.emplace_back(linalg::product(scores, slopes[step]));
    for (std::size_t i = 0; i < scores.rows(); ++i) {
      float leverage = 1 / rows;
      for (std::size_t a = 0; a < gains.size(); ++a)
        leverage += gains[a] * scores[i][a] * scores[i][a];
      for (std::size_t k = 0; k < outputs; ++k) {
        const float residual = (targets[i][k] - guesses[i][k]) / std::max(1 - leverage, 1e-4F);
        errors[step][k] += residual * residual;
        guesses[i][k] = mean[k] + targets[i][k] - residual;
      }
    }
  }
  Buffer chosen(axes.cols(), outputs);
  for (std::size_t k = 0; k < outputs; ++k) {
    const std::size_t best = std::ranges::min(row_range(0, penalties), {}, [&](std::size_t step) {
      double error = 0;
      for (std::size_t l = 0; l < outputs; ++l) {
        const double distance = std::log(static_cast<double>(l + 1) / static_cast<double>(k + 1));
        error += std::exp(-2 * distance * distance) * errors[step][l] /
                 (errors[penalties - 1][l] + 1e-12);
      }
      return error;
    });
    for (std::size_t a = 0; a < axes.cols(); ++a) chosen[a][k] = slopes[best][a][k];
    for (std::size_t i = 0; i < targets.rows(); ++i) targets[i][k] = left_out[best][i][k];
  }
  Ridge ridge{source, linalg::product(axes, chosen), Buffer(1, outputs)};
  std::ranges::copy(mean, ridge.bias[0]);
  for (std::size_t a = 0; a < centre.size(); ++a)
    kernels::add_scaled(ridge.bias.row(0), -centre[a], ridge.weights.row(a));
  return ridge;
}

Stack Stack::fit(std::size_t view, std::span<const Buffer> inputs, ConstBlock components,
                 const dataset::CheckedTables& present, const Rows& rows) {
  std::vector<Rows> shared(inputs.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    for (std::size_t v = 0; v < inputs.size() && present[view].has(rows[at]); ++v) {
      if (v != view && present[v].has(rows[at])) shared[v].push_back(at);
    }
  }
  Rows sources = row_range(0, inputs.size());
  std::erase_if(sources, [&](std::size_t v) { return shared[v].size() < least_shared_rows; });
  std::ranges::stable_sort(sources, std::greater(),
                           [&](std::size_t v) { return shared[v].size(); });
  sources.resize(std::min(sources.size(), most_sources));
  Stack stack{{}, Buffer(sources.size() + 1, sources.size())};
  std::vector<Buffer> guesses;
  for (const std::size_t v : sources) {
    Buffer own = linalg::copy_rows(components, shared[v]);
    stack.ridges.push_back(Ridge::fit(v, linalg::copy_rows(inputs[v], shared[v]), own));
    Buffer& all = guesses.emplace_back(rows.size(), components.cols);
    for (std::size_t i = 0; i < own.rows(); ++i) std::ranges::copy(own.row(i), all[shared[v][i]]);
  }
  for (std::size_t s = 0; s < sources.size(); ++s) {
    for (std::size_t t = 0; t <= sources.size(); ++t) {
      const bool is_truth = t == sources.size();
      double sum = 0, count = 0;
      for (const std::size_t at : shared[sources[s]]) {
        sum += kernels::dot(guesses[s].row(at),
                            is_truth ? components.row(at) : std::as_const(guesses[t]).row(at));
        count += is_truth || present[sources[t]].has(rows[at]) ? 1 : 0;
      }
      // The same rows chose the penalties, which flatters a source that has few of them.
      stack.moments[t][s] = static_cast<float>(sum / (is_truth ? count + 5 : std::max(count, 1.0)));
    }
  }
  return stack;
}

Buffer Stack::predict(std::span<const Buffer> inputs, std::size_t outputs,
                      const dataset::CheckedTables& present, const Rows& rows) const {
  std::vector guesses(ridges.size(), Buffer(rows.size(), outputs));
  for (std::size_t s = 0; s < ridges.size(); ++s)
    kernels::multiply(inputs[ridges[s].source], ridges[s].weights, guesses[s],
                      {.bias = ridges[s].bias[0]});
  Buffer pooled(rows.size(), outputs);
  for (std::size_t at = 0; at < rows.size(); ++at) {
    Rows available = row_range(0, ridges.size());
    std::erase_if(available,
                  [&](std::size_t s) { return !present[ridges[s].source].has(rows[at]); });
    const std::vector<float> weights = stacking_weights(moments, available);
    for (const std::size_t s : available)
      kernels::add_scaled(pooled.row(at), weights[s], guesses[s].row(at));
  }
  return pooled;
}

void save(const Ridge& ridge, const store::Writer& out) {
  out.count("source", ridge.source);
  out.tensor("weights", ridge.weights);
  out.tensor("bias", ridge.bias);
}

void save(const Stack& stack, const store::Writer& out) {
  out.list("ridge", stack.ridges);
  if (!stack.ridges.empty()) out.tensor("moments", stack.moments);
}

Stack Stack::load(const store::Reader& in, std::span<const Basis> views, std::size_t view) {
  const std::size_t outputs = views[view].size();
  Stack stack{in.list("ridge", [&](const store::Reader& own) {
    const std::size_t source = own.count("source", views.size() - 1);
    return Ridge{source, own.tensor("weights", views[source].inputs(), outputs),
                 own.tensor("bias", 1, outputs)};
  })};
  if (const std::size_t count = stack.ridges.size(); count > 0)
    stack.moments = in.tensor("moments", count + 1, count);
  return stack;
}

}  // namespace manyview::impute
