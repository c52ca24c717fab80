// Fits an imputer, and measures it on known cells that are hidden as the real gaps are.

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "base/limits.hpp"
#include "base/thread_pool.hpp"
#include "impute/model.hpp"
#include "linalg/points.hpp"

namespace manyview::impute {
namespace {

constexpr std::size_t folds = 5, enough_tested_rows = 1000;
constexpr std::size_t most_rows = 5000, most_cells = 100'000'000;
constexpr std::size_t stripes = 5, cells_for_stripes = 1'000'000;
constexpr std::array noises{0.01F, 0.1F, 0.5F, 2.0F};

// The errors in each column of a view. Of a category they count its wrong levels.
class Errors {
 public:
  explicit Errors(const ViewSchema& view) : columns_(view.width) {
    for (std::size_t j = 0; j < view.columns.size(); ++j)
      columns_[j].is_category = !view.columns[j].levels.empty();
  }

  void add(std::size_t column, double truth, double guess) {
    if (std::isnan(truth + guess)) return;
    Tally& own = columns_[column];
    const double step = truth - own.mean;  // Welford's
    own.mean += step / ++own.count;
    own.squares += step * (truth - own.mean);
    own.errors += own.is_category ? (truth == guess ? 0 : 1) : std::pow(truth - guess, 2);
    if (own.is_category) own.commonest = std::max(own.commonest, ++own.levels[truth]);
  }

  [[nodiscard]] std::vector<float> r_squared() const {
    std::vector<float> scores;
    for (const Tally& own : columns_) {
      const double baseline = own.is_category ? own.count - own.commonest : own.squares;
      scores.push_back(own.count >= 5 && baseline > 0
                           ? static_cast<float>(std::max(1 - own.errors / baseline, -1e6))
                           : NAN);
    }
    return scores;
  }

 private:
  struct Tally {
    bool is_category = false;
    double count = 0, mean = 0, squares = 0, errors = 0, commonest = 0;
    std::map<double, double> levels{};
  };
  std::vector<Tally> columns_;
};

struct Fold {
  Model model;
  Rows test;
};

// Calls `visit(column, truth, guess)` for each cell of these rows of a view.
template <class Visit>
void compare(const Basis& basis, const Matrix& values, const Rows& rows, ConstBlock components,
             const Visit& visit) {
  std::vector<float> truth(values.cols()), guess(truth);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    values.read_row(rows[i], truth);
    basis.decode(components.row(i), guess);
    for (std::size_t j = 0; j < truth.size(); ++j) visit(j, truth[j], guess[j]);
  }
}

// Each row also loses what a row that really lacks the view lacks, unless nothing would be left.
std::vector<float> from_others(const dataset::TrainingData& data, std::span<const Fold> fits,
                               std::size_t view, Random random) {
  Rows lacking = data.rows;
  std::erase_if(lacking, [&](std::size_t row) { return data.tables[view].has(row); });
  Errors errors(data.schema[view]);
  const Rows views = row_range(0, data.tables.size());
  for (const auto& [model, test] : fits.first(views.size() > 1 ? fits.size() : 0)) {
    const Rows rows = dataset::rows_in_any(data.tables, {&view, 1}, test);
    if (rows.empty()) continue;
    dataset::CheckedTables hidden = data.tables;
    for (const std::size_t row : rows) {
      const std::size_t other = lacking.empty() ? row : lacking[random.below(lacking.size())];
      const auto stays = [&](std::size_t v) {
        return v != view && data.tables[v].has(row) && data.tables[v].has(other);
      };
      const bool borrows = std::ranges::any_of(views, stays);
      for (const std::size_t v : views) {
        if (v == view || (borrows && !stays(v))) hidden[v].present[row] = 0;
      }
    }
    compare(model.bases[view], data.tables[view].values, rows, model.components(hidden, rows)[view],
            [&](std::size_t j, float truth, float guess) { errors.add(j, truth, guess); });
  }
  return errors.r_squared();
}

// Hides every fifth column in turn, and keeps the noise that does best.
std::vector<float> from_row(const dataset::TrainingData& data, std::span<const Fold> fits,
                            std::size_t view, Basis& final) {
  const Matrix& values = data.tables[view].values;
  std::vector errors(noises.size(), Errors(data.schema[view]));
  const std::size_t each = std::clamp<std::size_t>(cells_for_stripes / values.cols(), 60, 300) /
                           std::max<std::size_t>(fits.size(), 1);
  for (const auto& [model, test] : fits.first(final.scaler.is_sparse() ? 0 : fits.size())) {
    const Rows rows =
        sample_rows(dataset::rows_in_any(data.tables, {&view, 1}, test), each, Random(0));
    if (rows.empty()) continue;
    dataset::CheckedTables others = data.tables;
    std::ranges::fill(others[view].present, 0);
    const Buffer expected = model.components(others, rows)[view];
    Basis basis = model.bases[view];
    for (std::size_t stripe = 0; stripe < std::min(stripes, values.cols()); ++stripe) {
      const auto hide = [&](std::size_t row, std::span<float> out) {
        values.read_row(row, out);
        for (std::size_t j = stripe; j < values.cols(); j += stripes) out[j] = NAN;
      };
      const features::ScaledRows x =
          basis.scaled(Matrix::generate(values.rows(), values.cols(), hide), rows);
      for (std::size_t n = 0; n < noises.size(); ++n) {
        basis.noise = noises[n];
        compare(basis, values, rows, basis.components(x, expected),
                [&](std::size_t j, float truth, float guess) {
                  if (j % stripes == stripe) errors[n].add(j, truth, guess);
                });
      }
    }
  }
  const auto score = [&](std::size_t n) { return Quality{errors[n].r_squared()}.overall(); };
  const std::size_t best = std::ranges::max(row_range(0, noises.size()), {}, score);
  if (score(best)) final.noise = noises[best];
  return errors[best].r_squared();
}

}  // namespace

Model train(const Cohort& cohort, const ImputerOptions& options, const Run& run) {
  const dataset::TrainingData data = dataset::prepare_training(cohort.measurements());
  dataset::require_overlap(data);
  const Random random(options.seed);
  const Rows views = row_range(0, data.tables.size());
  // Each view brings its own sample, so that a rare one keeps its rows.
  Rows rows;
  std::size_t dense_width = 1;
  for (const std::size_t v : views) dense_width += data.mostly_zeros[v] ? 0 : data.schema[v].width;
  Rows order = data.rows;
  random.fork(0).shuffle(order);
  const std::size_t most = std::clamp<std::size_t>(most_cells / dense_width, 500, most_rows);
  Rows taken(views.size());
  for (const std::size_t row : order) {
    if (std::ranges::none_of(
            views, [&](std::size_t v) { return data.tables[v].has(row) && taken[v] < most; }))
      continue;
    rows.push_back(row);
    for (const std::size_t v : views) taken[v] += data.tables[v].present[row];
  }
  require_memory(4.0 * static_cast<double>(rows.size() * (dense_width + 400 * views.size())),
                 "filling in these views");

  Model model = Model::fit(data, rows, run);
  model.options = options;
  dataset::remember_reading(model.schema, cohort);
  std::vector<Fold> fits;
  for (std::size_t fold = 0; fold < folds && fold * rows.size() < folds * enough_tested_rows;
       ++fold) {
    Rows train, test;
    for (std::size_t i = 0; i < rows.size(); ++i)
      (i % folds == fold ? test : train).push_back(rows[i]);
    const auto is_lacking = [&](std::size_t v) {
      return dataset::rows_in_any(data.tables, {&v, 1}, train).empty();
    };
    if (std::ranges::none_of(views, is_lacking))
      fits.push_back({Model::fit(data, train, run), test});
  }
  model.qualities.resize(views.size());
  parallel_for(run, "testing on hidden cells", views.size(), [&](std::size_t v) {
    model.qualities[v] = {from_others(data, fits, v, random.fork(1 + v)),
                          from_row(data, fits, v, model.bases[v])};
  });
  return model;
}

}  // namespace manyview::impute
