#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "dataset/folds.hpp"
#include "dataset/schema.hpp"
#include "experts/presence.hpp"
#include "experts/target.hpp"
#include "features/relevance.hpp"
#include "manyview/supervised.hpp"
#include "nn/loop.hpp"

namespace manyview::experts {

struct WeightedRows {
  Rows rows;
  std::vector<float> weights;
};

/// What every part of supervised training reads.
struct Problem {
  dataset::TrainingData data;
  std::size_t views = 0;  ///< The user's own, which are the first tables of `data`.
  std::shared_ptr<const Target> target;
  Rows labelled;
  std::vector<int> groups;  ///< Of each row, or empty.

  /// Whether each stratum matters in itself, however rare, so that held-out samples keep them all.
  bool balances_strata = false;

  Presence presence;
  std::uint64_t seed = 0;
  Recipe recipe;
  std::vector<std::size_t> hidden;  ///< The widths of a network's hidden layers.
  nn::Schedule schedule;

  /// The parts that an ablation switches off, by name.
  std::vector<std::string> without;

  [[nodiscard]] std::size_t outputs() const { return target->link().outputs(); }
  [[nodiscard]] bool uses(std::string_view part) const {
    return std::ranges::find(without, part) == without.end();
  }

  /// Call it once `target` is set. Related rows join one group.
  void set_groups(const Labels& names, const Run& run);

  /// Whether the outcome is more or less, such as a measurement. Those are far noisier than
  /// classes.
  [[nodiscard]] bool is_ordered() const { return !target->residuals().empty(); }

  /// Whether the recipe tries this kind of expert on each view alone.
  [[nodiscard]] bool tries_alone(std::string_view kind) const {
    return std::ranges::count(recipe.view_experts, kind) > 0;
  }

  /// Those of the `tables` that are not mostly zeros.
  [[nodiscard]] Rows dense_among(std::span<const std::size_t> tables) const {
    Rows dense(tables.begin(), tables.end());
    std::erase_if(dense, [&](std::size_t v) { return data.mostly_zeros[v]; });
    return dense;
  }

  [[nodiscard]] features::Outcome outcome() const {
    return {target->strata(), target->residuals()};
  }

  /// Gives `fit(problem)` for an expert of these tables, with the rows weighted for `presence`.
  template <class Fit>
  [[nodiscard]] auto weighted_for(std::span<const std::size_t> tables, const Fit& fit) const {
    std::vector<float> factors = presence.factors(tables);
    if (factors.empty()) return fit(*this);
    Problem weighted = *this;
    weighted.target = reweighted(target, std::move(factors));
    return fit(weighted);
  }

  /// Folds of the labelled rows for choices made in training. Refuses a single group.
  [[nodiscard]] std::vector<dataset::Fold> folds(std::size_t count) const;

  /// About `most` of the labelled `rows`. Only the larger strata are thinned, and the weights make
  /// up for that, on top of the target's own.
  [[nodiscard]] WeightedRows sample(const Rows& rows, std::size_t most, Random random) const;
};

}  // namespace manyview::experts
