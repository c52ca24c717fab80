#include "fusion/drift_detector.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "kernels/elementwise.hpp"
#include "platform/per_thread.hpp"

namespace manyview::fusion {
namespace {

float log_of(double x) { return static_cast<float>(std::log(x + 1e-30)); }

// 1 for a row of enough equal values, as from a dead sensor.
float flatness(std::span<const float> values, std::size_t least) {
  const bool flat = std::ranges::all_of(values, [&](float x) { return x == values[0]; });
  return flat && values.size() >= least ? 1 : 0;
}

}  // namespace

DriftDetector::Measured DriftDetector::measure(const Matrix& values, std::size_t row,
                                               std::span<const float> centre,
                                               std::span<float> components) const {
  if (scaler_.is_sparse()) {
    double count = 0;
    double squares = 0;
    dataset::for_each_nonzero(values, row, [&](std::uint32_t, double x) {
      count += 1;
      squares += x * x;
    });
    const float size = log_of(squares / std::max(count, 1.0)) / 2;
    return {{log_of(1 + count), -size, size, count == 0 ? 1.0F : 0.0F}};
  }
  thread_local auto& gaps = platform::per_thread<std::vector<std::size_t>>();
  const std::span<float> encoded = scaler_.read(values, row);
  gaps.clear();
  gaps.reserve(encoded.size());
  // Counted first, so that the loop vectorises.
  int missing = 0, at_ceiling = 0, varying = 0;
  for (std::size_t i = 0; i < encoded.size(); ++i) {
    missing += std::isnan(encoded[i]) ? 1 : 0;
    at_ceiling += encoded[i] >= ceilings_[i] ? 1 : 0;
    varying += ceilings_[i] < no_ceiling ? 1 : 0;
  }
  for (std::size_t i = 0; std::cmp_less(gaps.size(), missing); ++i) {
    if (!std::isnan(encoded[i])) continue;
    gaps.push_back(i);
    varying -= allows_for_gaps_ && ceilings_[i] < no_ceiling ? 1 : 0;
  }
  const float flat = flatness(encoded, least_flat_columns_);
  const std::span<float> z = scaler_.apply(encoded);
  if (!centre.empty()) {
    kernels::add_scaled(z, -1, centre);
    for (const std::size_t gap : gaps) z[gap] = 0;
  }
  subspace_.fill_gaps(z, gaps);
  const auto seen = static_cast<float>(z.size() - gaps.size());
  const float size = (kernels::dot(z, z) + size_prior_) / (seen + size_prior_);
  const float saturation = std::max(
      static_cast<float>(at_ceiling) / static_cast<float>(varying + 1) - usual_saturation_, 0.0F);
  float distance = subspace_.squared_distance(z, components);
  // A filled gap adds next to nothing, so without this a whole row would seem far beside gappy
  // ones.
  if (allows_for_gaps_) distance *= static_cast<float>(z.size()) / std::max(seen, 1.0F);
  return {{log_of(1 + distance), -log_of(size), saturation, flat}, seen};
}

float DriftDetector::Reference::trust(const Measured& row) const {
  float beyond = 0;
  for (std::size_t i = 0; i < score_count; ++i) {
    beyond = std::max(beyond, (row.scores[i] - thresholds[i][0]) / thresholds[i][1]);
  }
  return beyond < 1 ? (1 - beyond) * (1 - beyond) : 0;
}

float DriftDetector::trust(const Matrix& values, std::size_t row,
                           std::span<float> components) const {
  const Measured measured = measure(values, row, {}, components);
  float trust = general_.trust(measured);
  for (const Reference& reference : classes_) {
    if (trust < 1) trust = std::max(trust, reference.trust(measure(values, row, reference.centre)));
  }
  return measured.cells < enough_cells_ ? trust * measured.cells / enough_cells_ : trust;
}

void save(const DriftDetector& detector, const store::Writer& out) {
  save(detector.scaler_, out);
  out.tensor("alarms", detector.general_.thresholds);
  out.count("class", detector.classes_.size());
  for (std::size_t k = 0; k < detector.classes_.size(); ++k) {
    out.in("class", k).floats("centre", detector.classes_[k].centre);
    out.in("class", k).tensor("alarms", detector.classes_[k].thresholds);
  }
  if (detector.scaler_.is_sparse()) return;
  out.set("size_prior", detector.size_prior_);
  out.set("usual_saturation", detector.usual_saturation_);
  out.count("least_flat_columns", detector.least_flat_columns_);
  out.set("enough_cells", detector.enough_cells_);
  out.count("allows_for_gaps", detector.allows_for_gaps_ ? 1 : 0);
  out.floats("ceilings", detector.ceilings_);
  save(detector.subspace_, out);
}

DriftDetector DriftDetector::load(const store::Reader& in, std::size_t view_width) {
  DriftDetector detector;
  detector.scaler_ = features::Scaler::load(in, view_width);
  const std::size_t width = detector.scaler_.outputs();
  detector.general_.thresholds = in.tensor("alarms", score_count, 2);
  detector.classes_ = in.list("class", [&](const store::Reader& from) {
    Reference reference{from.floats("centre"), from.tensor("alarms", score_count, 2)};
    from.require(reference.centre.empty() || reference.centre.size() == width, "centre");
    return reference;
  });
  if (detector.scaler_.is_sparse()) return detector;
  detector.size_prior_ = in.number("size_prior", 1e-6, 1e6);
  detector.usual_saturation_ = in.number("usual_saturation", 0, 1);
  detector.least_flat_columns_ = in.count("least_flat_columns");
  detector.enough_cells_ = in.number("enough_cells", 0, 1e9);
  detector.allows_for_gaps_ = in.count("allows_for_gaps") == 1;
  detector.ceilings_ = in.floats("ceilings");
  in.require(
      detector.scaler_.scale() == features::Scale::z_scores && detector.ceilings_.size() == width,
      "ceilings");
  detector.subspace_ = linalg::Subspace::load(in, width);
  return detector;
}

}  // namespace manyview::fusion
