#pragma once

#include "base/thread_pool.hpp"
#include "factors/model.hpp"

namespace manyview::factors {

/// Mean-field inference of the model, with a spike and a slab on each loading (Titsias and
/// Lázaro-Gredilla, 2011). Each view and factor has its own slab, which can switch it off there.
class Variational {
 public:
  /// Starts `count` factors from principal components. `model` has its scalers and batches.
  Variational(Model model, const dataset::CheckedTables& tables, const Rows& rows,
              const Rows& batch_of, std::size_t count, Random random);

  void run(int count, ThreadPool& workers, Monitor& monitor);

  /// Whether a factor is stronger in some view than the first one of noise would be.
  [[nodiscard]] bool stands_out(std::size_t factor) const;
  /// The position of the row that weighs most in a factor, if it rests on under five of them.
  [[nodiscard]] std::optional<std::size_t> dominating_row(std::size_t factor) const;
  void drop(std::size_t factor);

  /// With every factor, in no order. A loading that is probably 0 is 0.
  [[nodiscard]] Model result() const;

 private:
  // All that has a number for each factor and column has a row for each factor.
  struct View {
    Rows places;  // of the rows that have it
    features::ScaledRows x;
    std::vector<float> known, squares, least_errors, precisions;
    Buffer means, variances, inclusions;  // of the loadings
    std::vector<float> slab_precisions, densities;
    Buffer moments;  // Σ E[z zᵀ] over its rows
  };
  struct Pattern {
    Rows views, places;
  };

  void start(Random random);
  void update_loadings(View& view, bool is_sparse) const;
  void update_scores(ThreadPool& workers);
  void rotate();

  Model model_;
  std::vector<View> views_;
  std::vector<Pattern> patterns_;  // rows with the same views share one covariance
  Buffer scores_;
  std::vector<bool> dropped_;
  int steps_ = 0;
};

}  // namespace manyview::factors
