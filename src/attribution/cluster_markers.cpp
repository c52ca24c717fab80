#include "attribution/cluster_markers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "base/limits.hpp"
#include "cmib/view_weights.hpp"
#include "dataset/columns.hpp"
#include "dataset/matching.hpp"

namespace manyview::attribution {
namespace {

bool is_numeric(const ViewSchema& view, std::size_t column) {
  return view.columns.empty() || view.columns[column].levels.empty();
}

class ClusterMeans {
 public:
  // Without `clusters`, the model assigns the rows.
  ClusterMeans(const cluster::Model& model, const Views& views, const SampleInfo& samples,
               std::vector<int> clusters, const Run& run)
      : model_(model),
        tables_(dataset::match(model.embedder.schema, views, run)),
        clusters_(std::move(clusters)) {
    const cmib::Inputs inputs = cmib::inputs_of(model.embedder, tables_, samples, run);
    if (clusters_.empty()) clusters_ = model.assign(inputs, run).clusters;
    std::vector<Rows> members(model.clusters());
    for (const std::size_t row : inputs.rows()) members[clusters_[row]].push_back(row);
    Monitor monitor(run, "explaining", static_cast<double>(tables_.size() * members.size()));
    for (std::size_t v = 0; v < tables_.size(); ++v) {
      if (v < inputs.wild.size()) {
        for (const std::size_t row : inputs.wild[v]) tables_[v].present[row] = 0;
      }
      const features::Scaler& scaled = scaling(v).parts.front().scaler;
      const std::size_t width = scaled.outputs();
      require_memory(8.0 * static_cast<double>(width * members.size()),
                     "explaining this many clusters and columns");
      View& view = views_.emplace_back(
          View{{}, std::vector<double>(width), std::vector<double>(width, 1), {}});
      for (std::size_t j = 0; j < width; ++j) {
        view.columns.push_back(scaled.column_of(j));
        if (!scaled.is_sparse()) view.gains[j] = 1.0 / scaled.emphasis(j);
      }
      if (scaled.is_sparse()) {  // whose columns the model has no moments of
        std::vector<double> squares(width);
        const Means all = means(v, inputs.rows(), &squares);
        view.centres = all.z;
        for (std::size_t j = 0; j < width && all.rows > 0; ++j) {
          const double variance = squares[j] / static_cast<double>(all.rows) - all.z[j] * all.z[j];
          view.gains[j] = variance > 1e-12 ? 1 / std::sqrt(variance) : 0;
        }
      }
      for (const Rows& rows : members) {
        view.clusters.push_back(means(v, rows));
        monitor.advance(1);
      }
    }
  }

  // Of all the rows of each cluster that has any, or of one `row`.
  [[nodiscard]] std::vector<Profile> profiles(std::optional<std::size_t> row) const {
    std::vector<Profile> all;
    for (int cluster = 0; std::cmp_less(cluster, model_.clusters()); ++cluster) {
      const auto rows =
          row ? std::ptrdiff_t{clusters_[*row] == cluster} : std::ranges::count(clusters_, cluster);
      if (rows > 0) all.push_back(profile(cluster, rows, row));
    }
    return all;
  }

  [[nodiscard]] std::vector<MarkerLevels> highest(std::size_t clusters, std::size_t each) const {
    struct Candidate {
      double z_score;
      std::size_t view, output;
    };
    std::vector<std::vector<Candidate>> candidates(clusters);
    for (std::size_t v = 0; v < views_.size(); ++v) {
      const double weight = say(v);
      const auto profiles = std::span(views_[v].clusters).first(clusters);
      for (std::size_t j = 0; j < views_[v].columns.size(); ++j) {
        if (!is_numeric(model_.embedder.schema[v], views_[v].columns[j])) continue;
        const auto top =
            std::ranges::max_element(profiles, {}, [&](const Means& p) { return p.z[j]; });
        if (top->z[j] * std::sqrt(static_cast<double>(top->rows)) < 3) continue;
        candidates[top - profiles.begin()].push_back({weight * top->z[j], v, j});
      }
    }
    std::vector<MarkerLevels> markers;
    for (std::vector<Candidate>& found : candidates) {
      std::ranges::stable_sort(found, std::greater(), &Candidate::z_score);
      for (const auto& [z_score, v, j] : std::span(found).first(std::min(each, found.size()))) {
        const ViewSchema& schema = model_.embedder.schema[v];
        MarkerLevels& marker = markers.emplace_back(MarkerLevels{
            schema.name, dataset::column_name(schema.columns, views_[v].columns[j]), {}});
        for (const Means& cluster : std::span(views_[v].clusters).first(clusters)) {
          marker.z_scores.push_back(cluster.rows > 0 ? cluster.z[j] : NAN);
        }
      }
    }
    return markers;
  }

 private:
  // The mean z-scores of some rows in one view.
  struct Means {
    std::size_t rows = 0;
    std::vector<double> z{};
  };
  struct View {
    std::vector<std::size_t> columns;    // that each z-score comes from
    std::vector<double> centres, gains;  // which turn a scaled value into a z-score
    std::vector<Means> clusters;
  };

  // A view's weight over the greatest. One of few columns is not held to account for its width.
  [[nodiscard]] double say(std::size_t view) const {
    const auto& summary = model_.embedder.summary;
    const auto per_column = [&](std::size_t v) {
      return summary[v].weight.value_or(1) / cmib::share_for_width(model_.embedder.schema[v].width);
    };
    if (!summary[view].weight) return 1;
    return per_column(view) /
           per_column(std::ranges::max(row_range(0, summary.size()), {}, per_column));
  }

  // A view as the embedder scales it, before any projection.
  [[nodiscard]] const features::Features& scaling(std::size_t view) const {
    const cmib::Model& embedder = model_.embedder;
    return embedder.components.empty() ? embedder.views[view].features
                                       : embedder.components[view].projection.input();
  }

  [[nodiscard]] Means means(std::size_t view, const Rows& rows,
                            std::vector<double>* squares = nullptr) const {
    features::Batch batch;
    Means found{0, std::vector<double>(views_[view].columns.size())};
    for (const std::size_t row : dataset::rows_in_any(tables_, {&view, 1}, rows)) {
      ++found.rows;
      scaling(view).fill(tables_, {&row, 1}, batch);
      if (!batch.is_sparse) {
        for (std::size_t j = 0; j < found.z.size(); ++j) found.z[j] += batch.dense[0][j];
        continue;
      }
      for (std::size_t at = 0; const double value : batch.sparse.values) {
        const std::size_t j = batch.sparse.columns[at++];
        found.z[j] += value;
        if (squares != nullptr) (*squares)[j] += value * value;
      }
    }
    for (std::size_t j = 0; j < found.z.size() && found.rows > 0; ++j) {
      const double mean = found.z[j] / static_cast<double>(found.rows);
      found.z[j] = (mean - views_[view].centres[j]) * views_[view].gains[j];
    }
    return found;
  }

  [[nodiscard]] Profile profile(std::size_t cluster, std::size_t rows,
                                std::optional<std::size_t> row) const {
    const Rows starts = view_starts(model_.embedder.schema);
    Profile found{std::to_string(cluster), rows, std::vector<double>(starts.back()),
                  std::vector<double>(starts.back(), NAN)};
    for (std::size_t v = 0; v < views_.size(); ++v) {
      const Means& usual = views_[v].clusters[cluster];
      const Means own = row ? means(v, {*row}) : usual;
      // A mean over the cluster's rows, to which those without the view add nothing.
      const double share = say(v) * static_cast<double>(own.rows) / static_cast<double>(rows);
      for (std::size_t j = 0; j < own.z.size() && own.rows > 0; ++j) {
        const double z = own.z[j];
        const double mean = usual.z[j];
        const double chance = 0.5 / static_cast<double>(usual.rows);
        const double contribution =
            mean * mean / 2 > chance ? z * mean - mean * mean / 2 - chance : 0;
        const std::size_t column = views_[v].columns[j];
        found.contributions[starts[v] + column] += share * contribution;
        if (is_numeric(model_.embedder.schema[v], column)) found.z_scores[starts[v] + column] = z;
      }
    }
    return found;
  }

  const cluster::Model& model_;
  dataset::CheckedTables tables_;
  std::vector<int> clusters_;
  std::vector<View> views_;
};

}  // namespace

Explanation explain(const cluster::Model& model, const Cohort& cohort,
                    const ExplainOptions& options, const Run& run) {
  const ClusterMeans means(model, cohort.views(), cohort.info(), {}, run);
  return rank_markers(model.embedder.schema, means.profiles(options.row), options);
}

std::vector<MarkerLevels> cluster_levels(const cluster::Model& model, const Views& views,
                                         const SampleInfo& samples, std::vector<int> clusters,
                                         std::size_t shown, std::size_t each, const Run& run) {
  return ClusterMeans(model, views, samples, std::move(clusters), run).highest(shown, each);
}

}  // namespace manyview::attribution
