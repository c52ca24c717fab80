#pragma once

#include <span>

#include "features/encoding.hpp"
#include "store/archive.hpp"

namespace manyview::features {

enum class Scale {
  z_scores,
  ranks,       ///< Each column's place among its training quantiles, z-scored.
  bins,        ///< Each column as piecewise-linear quantile bins, centred.
  unit_rows,   ///< Rows of length √width. Zeros stay zeros, so the output is sparse.
  magnitudes,  ///< asinh of each value over a usual one. Sparse too, but a row keeps its size.
};

/// As a model file spells it.
[[nodiscard]] std::string_view name_of(Scale scale);

enum class Moments {
  plain,
  robust,  ///< Wild cells, such as -9999 among values near 1, count for neither mean nor spread.
};

/// Turns a view's row into network inputs, by statistics of the training rows alone.
/// An output of 0 is the training mean, which is what a missing value becomes.
class Scaler {
 public:
  /// `encoding` does not apply to a sparse scale.
  [[nodiscard]] static Scaler fit(Scale scale, const Matrix& values,
                                  std::span<const std::size_t> rows, ColumnEncoding encoding,
                                  Moments moments = Moments::plain);
  /// Multiplies every column by `gain`, and no more: for columns that are on one scale already.
  [[nodiscard]] static Scaler uniform(std::size_t width, float gain);
  [[nodiscard]] static Scaler load(const store::Reader& in, std::size_t view_width);
  friend void save(const Scaler& scaler, const store::Writer& out);

  [[nodiscard]] Scale scale() const { return scale_; }
  [[nodiscard]] bool is_sparse() const {
    return scale_ == Scale::unit_rows || scale_ == Scale::magnitudes;
  }
  [[nodiscard]] std::size_t outputs() const { return is_sparse() ? width_ : moments_.cols(); }

  /// Multiplies each output by its factor from now on.
  void emphasise(std::span<const float> factors);
  [[nodiscard]] float emphasis(std::size_t output) const { return moments_[2][output]; }

  /// The column of the view that an output comes from.
  [[nodiscard]] std::size_t column_of(std::size_t output) const;

  /// The encoded values of a row before scaling, valid until this thread's next `read`.
  [[nodiscard]] std::span<float> read(const Matrix& values, std::size_t row) const;

  /// Scales what `read` gave, in place where it can. Not for a sparse scale.
  [[nodiscard]] std::span<float> apply(std::span<float> encoded) const;

  /// Appends a row's scaled non-zeros. Only for a sparse scale.
  void append_sparse(const Matrix& values, std::size_t row, std::vector<std::uint32_t>& columns,
                     std::vector<float>& entries) const;

 private:
  [[nodiscard]] std::size_t inputs() const { return encoding_.empty() ? width_ : encoding_.size(); }
  [[nodiscard]] std::span<float> expand(std::span<float> encoded) const;
  void fit_ramps(const Matrix& values, std::span<const std::size_t> rows);
  void fit_moments(const Matrix& values, std::span<const std::size_t> rows, Moments moments);
  void fit_magnitudes(const Matrix& values, std::span<const std::size_t> rows);

  struct SortedColumns {
    Buffer values;
    std::vector<std::size_t> known;  // how many of each column's are not missing
  };
  /// The inputs of at most `most` of the rows.
  [[nodiscard]] SortedColumns sorted_sample(const Matrix& values, std::span<const std::size_t> rows,
                                            std::size_t most) const;

  Scale scale_ = Scale::z_scores;
  std::size_t width_ = 0;
  float z_limit_ = 10;     // one wild cell should not decide a row, nor overflow a network
  float usual_value_ = 1;  // for `magnitudes`
  float magnitude_gain_ = 1;
  ColumnEncoding encoding_;  // empty when they are the view's columns as they are
  Buffer ramp_starts_;
  Buffer ramp_gains_;
  Buffer moments_;  // rows: the centres, the gains, and the emphasis that is part of the gains
};

/// True when over a third of the columns have a long tail, as counts and concentrations do.
[[nodiscard]] bool is_skewed(const Matrix& values, std::span<const std::size_t> rows,
                             ColumnEncoding encoding);

}  // namespace manyview::features
