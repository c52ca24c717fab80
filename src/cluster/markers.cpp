#include "cluster/markers.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "dataset/columns.hpp"

namespace manyview::cluster {
namespace {

// A view as the embedder scales it, before any projection.
class Scaled {
 public:
  Scaled(const cmib::Model& embedder, std::size_t view)
      : features_(embedder.components.empty() ? embedder.views[view].features
                                              : embedder.components[view].projection.input()) {}

  [[nodiscard]] std::size_t width() const { return scaler().outputs(); }
  [[nodiscard]] bool is_sparse() const { return scaler().is_sparse(); }
  [[nodiscard]] std::size_t column_of(std::size_t output) const {
    return scaler().column_of(output);
  }

  [[nodiscard]] double spread_of(std::size_t output) const {
    return is_sparse() ? 1 : scaler().emphasis(output);
  }

  // Calls `visit(output, value)`, which zeros may be spared.
  template <class Visit>
  void read(const dataset::CheckedTables& tables, std::size_t row, const Visit& visit) {
    features_.fill(tables, {&row, 1}, batch_);
    if (batch_.is_sparse) {
      for (std::size_t at = 0; const float value : batch_.sparse.values)
        visit(batch_.sparse.columns[at++], value);
    } else {
      for (std::size_t j = 0; j < width(); ++j) visit(j, batch_.dense[0][j]);
    }
  }

 private:
  [[nodiscard]] const features::Scaler& scaler() const { return features_.parts.front().scaler; }

  const features::Features& features_;
  features::Batch batch_;
};

bool is_numeric(const ViewSchema& view, std::size_t column) {
  return view.columns.empty() || view.columns[column].levels.empty();
}

void keep_largest(Drivers& drivers, std::size_t top) {
  std::ranges::stable_sort(drivers.columns, std::greater(),
                           [](const auto& column) { return std::abs(column.contribution); });
  if (top > 0 && top < drivers.columns.size()) drivers.columns.resize(top);
  drivers.columns.shrink_to_fit();
}

// Adds a share of one cluster's contributions, while its columns are still in the views' order.
void add_to(Drivers& overall, const Drivers& drivers, double share) {
  if (overall.views.empty()) {
    for (const ViewContribution& view : drivers.views) overall.views.push_back({view.view});
    for (const ColumnContribution& column : drivers.columns)
      overall.columns.push_back({column.view, column.column});
  }
  overall.rows += drivers.rows;
  for (std::size_t v = 0; v < drivers.views.size(); ++v) {
    overall.views[v].contribution += share * drivers.views[v].contribution;
  }
  for (std::size_t j = 0; j < drivers.columns.size(); ++j) {
    overall.columns[j].contribution += share * drivers.columns[j].contribution;
  }
}

}  // namespace

Markers::Markers(const Model& model, dataset::CheckedTables tables, const cmib::Inputs& inputs,
                 std::vector<int> clusters, const Run& run)
    : model_(model), tables_(std::move(tables)), clusters_(std::move(clusters)) {
  std::vector<Rows> members(model.clusters());
  for (const std::size_t row : inputs.rows()) members[clusters_[row]].push_back(row);
  Monitor monitor(run, "explaining", static_cast<double>(tables_.size() * members.size()));
  for (std::size_t v = 0; v < tables_.size(); ++v) {
    if (v < inputs.wild.size()) {
      for (const std::size_t row : inputs.wild[v]) tables_[v].present[row] = 0;
    }
    const Scaled scaled(model.embedder, v);
    const std::size_t width = scaled.width();
    require_memory(8.0 * static_cast<double>(width * members.size()),
                   "explaining this many clusters and columns");
    View& view = views_.emplace_back(
        View{{}, std::vector<double>(width), std::vector<double>(width, 1), {}});
    for (std::size_t j = 0; j < width; ++j) {
      view.columns.push_back(scaled.column_of(j));
      view.gains[j] = 1 / scaled.spread_of(j);
    }
    if (scaled.is_sparse()) {  // whose columns the model has no moments of
      std::vector<double> squares(width);
      const Profile all = profile(v, inputs.rows(), &squares);
      view.centres = all.means;
      for (std::size_t j = 0; j < width && all.rows > 0; ++j) {
        const double variance =
            squares[j] / static_cast<double>(all.rows) - all.means[j] * all.means[j];
        view.gains[j] = variance > 1e-12 ? 1 / std::sqrt(variance) : 0;
      }
    }
    for (const Rows& rows : members) {
      view.clusters.push_back(profile(v, rows));
      monitor.advance(1);
    }
  }
}

Markers::Profile Markers::profile(std::size_t view, const Rows& rows,
                                  std::vector<double>* squares) const {
  Scaled scaled(model_.embedder, view);
  Profile profile{0, std::vector<double>(scaled.width())};
  for (const std::size_t row : dataset::rows_in_any(tables_, {&view, 1}, rows)) {
    ++profile.rows;
    scaled.read(tables_, row, [&](std::size_t j, double value) {
      profile.means[j] += value;
      if (squares != nullptr) (*squares)[j] += value * value;
    });
  }
  for (std::size_t j = 0; j < profile.means.size() && profile.rows > 0; ++j) {
    const double mean = profile.means[j] / static_cast<double>(profile.rows);
    profile.means[j] = (mean - views_[view].centres[j]) * views_[view].gains[j];
  }
  return profile;
}

Drivers Markers::drivers(std::size_t cluster, std::optional<std::size_t> row) const {
  Drivers found{std::to_string(cluster),
                row ? 1 : static_cast<std::size_t>(std::ranges::count(clusters_, cluster))};
  for (std::size_t v = 0; v < views_.size(); ++v) {
    const ViewSchema& schema = model_.embedder.schema[v];
    const std::size_t first = found.columns.size();
    for (std::size_t column = 0; column < schema.width; ++column) {
      found.columns.push_back({schema.name, dataset::column_name(schema.columns, column)});
    }
    found.views.push_back({schema.name});
    const Profile& usual = views_[v].clusters[cluster];
    const Profile own = row ? profile(v, {*row}) : usual;
    for (std::size_t j = 0; j < own.means.size() && own.rows > 0; ++j) {
      const double z = own.means[j];
      const double mean = usual.means[j];
      const double chance = 0.5 / static_cast<double>(usual.rows);
      const double contribution =
          mean * mean / 2 > chance ? z * mean - mean * mean / 2 - chance : 0;
      const std::size_t column = views_[v].columns[j];
      found.views.back().contribution += contribution;
      found.columns[first + column].contribution += contribution;
      if (is_numeric(schema, column)) found.columns[first + column].z_score = z;
    }
  }
  return found;
}

std::vector<Marker> Markers::highest(std::size_t clusters, std::size_t each) const {
  struct Candidate {
    double z_score;
    std::size_t view, output;
  };
  std::vector<std::vector<Candidate>> candidates(clusters);
  for (std::size_t v = 0; v < views_.size(); ++v) {
    const auto profiles = std::span(views_[v].clusters).first(clusters);
    for (std::size_t j = 0; j < views_[v].columns.size(); ++j) {
      if (!is_numeric(model_.embedder.schema[v], views_[v].columns[j])) continue;
      const auto top =
          std::ranges::max_element(profiles, {}, [&](const Profile& p) { return p.means[j]; });
      if (top->means[j] * std::sqrt(static_cast<double>(top->rows)) < 3) continue;
      candidates[top - profiles.begin()].push_back({top->means[j], v, j});
    }
  }
  std::vector<Marker> markers;
  for (std::vector<Candidate>& found : candidates) {
    std::ranges::stable_sort(found, std::greater(), &Candidate::z_score);
    for (const auto& [z_score, v, j] : std::span(found).first(std::min(each, found.size()))) {
      const ViewSchema& schema = model_.embedder.schema[v];
      Marker& marker = markers.emplace_back(
          Marker{schema.name, dataset::column_name(schema.columns, views_[v].columns[j]), {}});
      for (const Profile& cluster : std::span(views_[v].clusters).first(clusters)) {
        marker.z_scores.push_back(cluster.rows > 0 ? std::optional(cluster.means[j])
                                                   : std::nullopt);
      }
    }
  }
  return markers;
}

Explanation Markers::explanation(const ExplainOptions& options) const {
  if (options.row >= clusters_.size()) {
    refuse("there is no row {} among {}; count from 0", *options.row, clusters_.size());
  }
  std::vector<int> explained = options.row ? std::vector{clusters_[*options.row]} : clusters_;
  std::erase(explained, Clusterer::unassigned);
  if (explained.empty()) {
    refuse("there is nothing to explain; give a sample that has one of the model's views");
  }
  std::ranges::sort(explained);
  explained.erase(std::ranges::unique(explained).begin(), explained.end());
  Explanation explanation;
  for (const int cluster : explained) {
    Drivers& found = explanation.classes.emplace_back(drivers(cluster, options.row));
    add_to(explanation.overall, found, 1.0 / static_cast<double>(explained.size()));
    keep_largest(found, options.top);
  }
  keep_largest(explanation.overall, options.top);
  return explanation;
}

}  // namespace manyview::cluster
