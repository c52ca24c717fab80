#pragma once

#include <array>
#include <limits>
#include <span>

#include "features/scaler.hpp"
#include "fusion/held_out.hpp"
#include "linalg/subspace.hpp"

namespace manyview::fusion {

/// Knows what a view's healthy rows look like, and says how far to trust a new one.
class DriftDetector {
 public:
  /// One without each fold's rows, and last one of all rows. They share their thresholds, which
  /// come from rows that were held out.
  [[nodiscard]] static std::vector<DriftDetector> fit(const experts::Problem& problem,
                                                      const HeldOutRows& held_out,
                                                      std::size_t view);
  [[nodiscard]] static DriftDetector load(const store::Reader& in, std::size_t view_width);
  friend void save(const DriftDetector& detector, const store::Writer& out);

  /// From 0 to 1, for a row that is present. Also writes the row's principal components to
  /// `components`, unless it is empty.
  [[nodiscard]] float trust(const Matrix& values, std::size_t row,
                            std::span<float> components = {}) const;

  /// How many principal components a row has: none in a sparse view.
  [[nodiscard]] std::size_t components() const { return subspace_.axes(); }

 private:
  class Fitter;

  // Anomaly scores, each larger when worse. docs/safety.md defines them.
  static constexpr std::size_t score_count = 4;
  struct Measured {
    std::array<float, score_count> scores{};
    float cells = 0;  // that are not missing
  };

  // Healthy rows: those in general, or those of a class that lies far from the rest.
  struct Reference {
    std::vector<float> centre;  // in z-scores; empty for 0
    Buffer thresholds;          // for each score: where trust starts to fall, and over what length

    [[nodiscard]] float trust(const Measured& row) const;
  };

  [[nodiscard]] Measured measure(const Matrix& values, std::size_t row,
                                 std::span<const float> centre = {},
                                 std::span<float> components = {}) const;

  // With few columns a healthy row can be near the mean, at the top, or equal in all of them.
  float size_prior_ = 4;
  float usual_saturation_ = 0.3F;
  std::size_t least_flat_columns_ = 3;
  bool allows_for_gaps_ = true;  // not in formats 1 to 4

  features::Scaler scaler_;
  std::vector<float> ceilings_;  // the mean of each column's five largest training values
  static constexpr float no_ceiling = std::numeric_limits<float>::max();  // for a constant one
  linalg::Subspace subspace_;
  float enough_cells_ = 0;  // a row with fewer is trusted in proportion
  Reference general_;
  std::vector<Reference> classes_;
};

}  // namespace manyview::fusion
