#pragma once

#include <span>

#include "base/thread_pool.hpp"
#include "features/features.hpp"

namespace manyview::features {

/// A view's principal components, with an entry for each row of the data.
struct Projected {
  Buffer points;
  std::vector<std::uint8_t> present;
  std::vector<std::uint8_t> wild;  ///< Whether the row lies far beyond the view's other rows.
  std::vector<float> residuals;  ///< The squared length that the components leave out; 0 if sparse.

  [[nodiscard]] bool is_sound(std::size_t row) const { return present[row] != 0 && wild[row] == 0; }

  [[nodiscard]] Rows sound(Rows rows) const {
    std::erase_if(rows, [&](std::size_t row) { return !is_sound(row); });
    return rows;
  }
};

/// Takes a view's rows to their leading principal components. It depends on no seed.
class Projection {
 public:
  struct Workspace {
    Batch scaled;  ///< The rows of the last call, before they were projected.
    Buffer components;
  };

  /// One for a model has so few axes that they give no row back.
  enum class Use { model, analysis };

  /// Wild rows have no say in it.
  [[nodiscard]] static Projection fit(const dataset::TrainingData& data, std::size_t view,
                                      Monitor& monitor, Use use = Use::model);
  [[nodiscard]] static Projection load(const store::Reader& in, std::size_t view,
                                       std::size_t view_width);
  friend void save(const Projection& projection, const store::Writer& out);

  /// The view as it is scaled, before it is projected.
  [[nodiscard]] const Features& input() const { return input_; }
  [[nodiscard]] const Scaler& scale() const { return input_.parts.front().scaler; }
  [[nodiscard]] std::size_t components() const { return axes_.cols(); }

  /// The part of the scaled view's variance that the components keep.
  [[nodiscard]] float kept_variance() const { return kept_variance_; }

  /// How far the columns depend on each other: 1 − λ₀ / λ, for the variance λ along the first axis,
  /// and λ₀ after each column is shuffled (Horn's parallel analysis). Near 0 for noise.
  [[nodiscard]] float structure() const { return structure_; }

  /// The result lies in `workspace`.
  Block apply(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
              Workspace& workspace) const;

  /// Of every row. It advances `monitor` by their number.
  [[nodiscard]] Projected apply(const dataset::CheckedTables& tables, ThreadPool& workers,
                                Monitor& monitor) const;

 private:
  Features input_;
  Buffer axes_, bias_;
  float wild_length_ = 0;  // 0 when no row can be wild
  float kept_variance_ = 0;
  float structure_ = 0;
};

}  // namespace manyview::features
