#include <algorithm>
#include <cmath>
#include <numeric>

#include "fusion/drift_detector.hpp"
#include "linalg/least_mean.hpp"
#include "linalg/quantile.hpp"

namespace manyview::fusion {
namespace {

constexpr std::size_t most_drift_rows = 2000;
constexpr std::size_t most_class_rows = 40;
constexpr std::size_t most_columns = 2048;

// Trust falls over two spreads of the healthy rows. The lower bound keeps a wide view, whose rows
// all score alike, from failing on a slight drift; the upper one makes sure that trust reaches 0.
constexpr float least_spread = 0.15F;
constexpr float most_spread = 0.5F;

}  // namespace

class DriftDetector::Fitter {
 public:
  Fitter(const experts::Problem& problem, const HeldOutRows& held_out, std::size_t view)
      : held_out_(held_out), values_(problem.data.tables[view].values), random_(problem.seed) {
    const dataset::TrainingData& data = problem.data;
    const Rows present = dataset::rows_in_any(data.tables, {&view, 1}, data.rows);
    const Rows rows = sample_rows(present, most_drift_rows, random_);
    features::ColumnEncoding encoding = features::encode_columns(data.schema[view]);
    if (encoding.size() > most_columns) {
      random_.shuffle(encoding);
      encoding.resize(most_columns);
    }
    const auto scale =
        data.mostly_zeros[view] ? features::Scale::unit_rows : features::Scale::z_scores;
    for (std::size_t fold = 0; fold <= held_out.folds.size(); ++fold) {
      detectors.push_back(fit_detector(scale, encoding, training_rows(fold, rows)));
    }
    set_general_thresholds(rows);
    if (!problem.uses("trust by class")) return;
    const dataset::EncodedLabels& strata = problem.target->strata();
    std::vector<Rows> classes(strata.names.size());
    for (const std::size_t row : present) {
      if (strata.codes[row] != dataset::EncodedLabels::none)
        classes[strata.codes[row]].push_back(row);
    }
    for (Rows& members : classes) {
      members = sample_rows(std::move(members), most_class_rows, random_);
      if (members.size() >= linalg::least_averaged && is_distrusted(members)) add_class(members);
    }
  }

  std::vector<DriftDetector> detectors;

 private:
  using Columns = std::array<std::vector<float>, score_count>;

  [[nodiscard]] Rows training_rows(std::size_t fold, const Rows& rows) const {
    const Rows kept = held_out_.outside(fold, rows);
    return kept.empty() ? rows : kept;
  }

  // A scaler and a subspace flatter the rows that they were fitted on.
  [[nodiscard]] const DriftDetector& detector_without(std::size_t row) const {
    return detectors[held_out_.fold_of[row]];
  }

  [[nodiscard]] DriftDetector fit_detector(features::Scale scale,
                                           const features::ColumnEncoding& encoding,
                                           const Rows& rows) const {
    DriftDetector detector;
    detector.scaler_ =
        features::Scaler::fit(scale, values_, rows, encoding, features::Moments::robust);
    if (detector.scaler_.is_sparse()) return detector;
    Buffer z(rows.size(), encoding.size());
    std::vector<float> floors(z.cols(), no_ceiling);
    std::vector<linalg::LeastMean> negated(z.cols());
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const std::span<float> encoded = detector.scaler_.read(values_, rows[at]);
      for (std::size_t i = 0; i < encoded.size(); ++i) {
        floors[i] = std::min(floors[i], encoded[i]);  // both skip NaN
        negated[i].add(-encoded[i]);
      }
      std::ranges::copy(detector.scaler_.apply(encoded), z[at]);
    }
    for (std::size_t i = 0; i < z.cols(); ++i) {
      const float ceiling = -negated[i].mean();
      detector.ceilings_.push_back(ceiling > floors[i] ? ceiling : no_ceiling);
    }
    detector.subspace_ = linalg::Subspace::fit(z, random_);
    return detector;
  }

  // Few rows show too little of the healthy tail, so their thresholds move outwards.
  void set_general_thresholds(const Rows& rows) {
    Columns healthy;
    std::vector<float> cells;
    for (const std::size_t row : rows) {
      const Measured measured = detector_without(row).measure(values_, row);
      for (std::size_t kind = 0; kind < score_count; ++kind)
        healthy[kind].push_back(measured.scores[kind]);
      cells.push_back(measured.cells);
    }
    Buffer thresholds(score_count, 2);
    for (std::size_t kind = 0; kind < score_count; ++kind) {
      const auto [median, spread] =
          linalg::upper_spread(healthy[kind], 0.9, least_spread, most_spread);
      thresholds[kind][0] = linalg::quantile(healthy[kind], 0.99) +
                            4 * spread / std::sqrt(static_cast<float>(rows.size()));
      thresholds[kind][1] = 2 * spread;
      margins_[kind] = thresholds[kind][0] - median;
    }
    for (DriftDetector& detector : detectors) {
      detector.general_.thresholds = thresholds;
      detector.enough_cells_ = 0.8F * linalg::quantile(cells, 0.1);
    }
  }

  // One odd row may be a fault. Two, and a fifth of their class, are what that class looks like.
  [[nodiscard]] bool is_distrusted(const Rows& members) const {
    const auto doubted = static_cast<std::size_t>(std::ranges::count_if(members, [&](auto row) {
      return detector_without(row).general_.trust(detector_without(row).measure(values_, row)) <
             0.7F;
    }));
    return doubted >= 2 && 5 * doubted >= members.size();
  }

  // A median would be one sample's value, so this is the mean of each column's middle half, and of
  // at least five.
  [[nodiscard]] std::vector<float> central_row(const features::Scaler& scaler,
                                               const Rows& rows) const {
    if (scaler.is_sparse()) return {};
    std::vector<std::vector<float>> columns(scaler.outputs());
    for (const std::size_t row : rows) {
      for (std::size_t i = 0; const float z : scaler.apply(scaler.read(values_, row))) {
        columns[i++].push_back(z);
      }
    }
    const std::size_t spare = rows.size() - std::min(rows.size(), linalg::least_averaged);
    const auto cut = static_cast<std::ptrdiff_t>(std::min(rows.size() / 4, spare / 2));
    std::vector<float> centre;
    centre.reserve(columns.size());
    for (std::vector<float>& column : columns) {
      std::ranges::sort(column);
      centre.push_back(std::accumulate(column.begin() + cut, column.end() - cut, 0.0F) /
                       static_cast<float>(std::ssize(column) - 2 * cut));
    }
    return centre;
  }

  // A class has too few rows to show its own tail, so it borrows the general margins.
  void add_class(const Rows& members) {
    for (std::size_t fold = 0; fold < detectors.size(); ++fold) {
      detectors[fold].classes_.push_back(
          {central_row(detectors[fold].scaler_, training_rows(fold, members)), {}});
    }
    Columns healthy;
    for (const std::size_t row : members) {
      const Measured measured =
          detector_without(row).measure(values_, row, detector_without(row).classes_.back().centre);
      for (std::size_t kind = 0; kind < score_count; ++kind)
        healthy[kind].push_back(measured.scores[kind]);
    }
    Buffer thresholds = detectors.back().general_.thresholds;
    for (std::size_t kind = 0; kind < score_count; ++kind) {
      thresholds[kind][0] = std::max(linalg::quantile(healthy[kind], 0.5) + margins_[kind],
                                     linalg::quantile(healthy[kind], 0.9));
    }
    for (DriftDetector& detector : detectors) detector.classes_.back().thresholds = thresholds;
  }

  const HeldOutRows& held_out_;
  const Matrix& values_;
  Random random_;
  std::array<float, score_count> margins_{};  // from the healthy median to the threshold
};

std::vector<DriftDetector> DriftDetector::fit(const experts::Problem& problem,
                                              const HeldOutRows& held_out, std::size_t view) {
  return std::move(Fitter(problem, held_out, view).detectors);
}

}  // namespace manyview::fusion
