#pragma once

#include "cluster/marker.hpp"
#include "cluster/model.hpp"
#include "manyview/explain.hpp"

namespace manyview::cluster {

/// How each cluster's rows differ from the average sample, column by column.
///
/// A row's contribution in a column is z · m − m² / 2, for its z-score z and its cluster's mean m:
/// the log-odds of the cluster against the average sample, were the column Gaussian. The 1 / 2n
/// that chance gives a cluster of n rows is taken off, and a smaller difference counts as none.
class Markers {
 public:
  /// `tables` are the views as matched to the model, and `inputs` and `clusters` are of their rows.
  Markers(const Model& model, dataset::CheckedTables tables, const cmib::Inputs& inputs,
          std::vector<int> clusters, const Run& run);

  [[nodiscard]] Explanation explanation(const ExplainOptions& options) const;

  /// For each of the first `clusters`, up to `each` numeric columns in which it lies highest of
  /// all, and clearly above the average.
  [[nodiscard]] std::vector<Marker> highest(std::size_t clusters, std::size_t each) const;

 private:
  // The mean z-scores of some rows in one view.
  struct Profile {
    std::size_t rows = 0;
    std::vector<double> means{};
  };
  struct View {
    std::vector<std::size_t> columns;    // that each z-score comes from
    std::vector<double> centres, gains;  // which turn a scaled value into a z-score
    std::vector<Profile> clusters;
  };

  [[nodiscard]] Profile profile(std::size_t view, const Rows& rows,
                                std::vector<double>* squares = nullptr) const;
  [[nodiscard]] Drivers drivers(std::size_t cluster, std::optional<std::size_t> row) const;

  const Model& model_;
  dataset::CheckedTables tables_;
  std::vector<int> clusters_;
  std::vector<View> views_;
};

}  // namespace manyview::cluster
