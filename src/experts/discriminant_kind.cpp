// Linear discriminant analysis with shrinkage (Friedman, "Regularized discriminant analysis",
// 1989). It assumes the most of all experts, and so needs the fewest rows for each class.

#include <algorithm>

#include "experts/kind.hpp"
#include "experts/linear.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/points.hpp"

namespace manyview::experts {
namespace {

using features::Scale;

constexpr std::size_t most_discriminant_rows = 3000;
constexpr std::size_t most_discriminant_columns = 4096;  // of all its views

// Returns the class means, a column for each, and leaves each row's deviation from its own.
Buffer remove_class_means(const Problem& problem, const WeightedRows& sample, Block rows) {
  const std::vector<int>& classes = problem.target->strata().codes;
  Buffer means(problem.outputs(), rows.cols);
  std::vector<float> sizes(means.rows());
  for (std::size_t i = 0; i < rows.rows; ++i) sizes[classes[sample.rows[i]]] += sample.weights[i];
  for (std::size_t i = 0; i < rows.rows; ++i) {
    const int k = classes[sample.rows[i]];
    kernels::add_scaled(means.row(k), sample.weights[i] / sizes[k], rows.row(i));
  }
  for (std::size_t i = 0; i < rows.rows; ++i) {
    kernels::add_scaled(rows.row(i), -1, means.row(classes[sample.rows[i]]));
  }
  return linalg::transposed(means);
}

// (I + WᵀW / λ)⁻¹ M, with λ the shrinkage times the mean of WᵀW's eigenvalues that are not 0. With
// fewer rows than columns, Woodbury's identity makes it M − Wᵀ (W Wᵀ + λ I)⁻¹ W M.
std::vector<Buffer> whiten(ConstBlock w, const Buffer& means, std::span<const Plan> plans) {
  const bool by_rows = w.rows < w.cols;
  const Buffer turned = by_rows ? linalg::transposed(w) : Buffer();
  const Buffer gram = linalg::gram(by_rows ? turned : w);
  float trace = 0;
  for (std::size_t j = 0; j < gram.rows(); ++j) trace += gram[j][j];
  std::vector<Buffer> all;
  for (const Plan& plan : plans) {
    const float lambda = 1e-6F + plan.penalty * trace / static_cast<float>(gram.rows());
    Buffer solved = by_rows ? linalg::product(w, means) : means;
    linalg::factor_with_ridge(gram, lambda).solve(solved);
    Buffer& weights = all.emplace_back(by_rows ? linalg::product(turned, solved) : solved);
    for (std::size_t j = 0; j < weights.rows(); ++j) {
      for (std::size_t k = 0; k < weights.cols(); ++k)
        weights[j][k] = by_rows ? means[j][k] - weights[j][k] : lambda * weights[j][k];
    }
  }
  return all;
}

class Discriminants final : public KindOf<Linear> {
  [[nodiscard]] std::string_view name() const override { return "discriminant"; }
  [[nodiscard]] bool refits(const Problem& /*problem*/) const override { return true; }

  [[nodiscard]] std::vector<Plan> rivals(const std::string& title, const Rows& tables) const {
    std::vector<Plan> plans;
    for (const Scale scale : {Scale::ranks, Scale::z_scores}) {
      for (const float shrinkage : {0.3F, 3.0F})
        plans.push_back({this, title, tables, scale, shrinkage});
    }
    return plans;
  }

  [[nodiscard]] std::vector<Plan> plans_for(const Problem& problem,
                                            std::size_t table) const override {
    return rivals(problem.data.schema[table].name, {table});
  }

  [[nodiscard]] std::vector<Plan> joined_plans(const Problem& problem,
                                               std::span<const std::size_t> views) const override {
    const Rows dense = problem.dense_among(views);
    return dense.empty() ? std::vector<Plan>() : rivals("joined discriminant", dense);
  }

  [[nodiscard]] double cost(const Problem& /*problem*/, const Plan& /*plan*/) const override {
    return 10;
  }

  [[nodiscard]] std::vector<Fitted> fit(const Problem& problem, std::span<const Plan> plans,
                                        const Rows& rows, Random random,
                                        nn::Share share) const override {
    const std::size_t views = plans[0].tables.size();
    const WeightedRows sample = problem.sample(rows, most_discriminant_rows, random);
    Member member{fit_features(problem, plans[0], rows,
                               std::max<std::size_t>(most_discriminant_columns / views, 1)),
                  {}};
    std::vector<float> gains;
    Buffer inputs = even_inputs(problem.data.tables, member, sample.rows, gains);
    const Block deviations = inputs.all().col_slice(0, gains.size());
    const Buffer means = remove_class_means(problem, sample, deviations);
    std::vector<Fitted> fits;
    for (Buffer& weights : whiten(deviations, means, plans)) {
      // The log-likelihood of class k is x · wₖ − ½ meanₖ · wₖ, up to a factor that calibration
      // finds.
      Buffer biases(views, means.cols());
      for (std::size_t p = 0, j = 0; p < views; ++p) {
        for (const std::size_t end = j + member.features.parts[p].scaler.outputs(); j < end; ++j) {
          for (std::size_t k = 0; k < means.cols(); ++k) {
            biases[p][k] -= means[j][k] * weights[j][k] / 2;
            weights[j][k] *= gains[j];
          }
        }
      }
      member.estimator =
          std::make_shared<Linear>(member.features, std::move(weights), std::move(biases));
      fits.push_back({member});
      share.monitor.advance(share.work);
    }
    return fits;
  }
};

}  // namespace

const Kind& discriminant_kind() {
  static const Discriminants kind;
  return kind;
}

}  // namespace manyview::experts
