#pragma once

#include <span>

#include "dataset/schema.hpp"
#include "features/batch.hpp"
#include "features/encoding.hpp"
#include "store/archive.hpp"

namespace manyview::features {

enum class Scale {
  z_scores,
  ranks,       ///< Each column's place among its training quantiles, z-scored.
  bins,        ///< Only from formats 1 and 2: each output is one quantile bin of a column, centred.
  unit_rows,   ///< Rows of length √width. Zeros stay zeros, so the output is sparse.
  magnitudes,  ///< asinh of each value over a usual one. Sparse too, but a row keeps its size.
};

/// As a model file spells it.
[[nodiscard]] std::string_view name_of(Scale scale);

enum class Moments {
  plain,
  robust,  ///< Wild cells, such as -9999 among values near 1, count for neither mean nor spread.
};

/// Turns a view's row into a model's inputs, by statistics of the training rows alone.
/// An output of 0 is the training mean, which is what a missing value becomes.
class Scaler {
 public:
  Scaler() = default;

  /// `encoding` does not apply to a sparse scale.
  [[nodiscard]] static Scaler fit(Scale scale, const Matrix& values,
                                  std::span<const std::size_t> rows, ColumnEncoding encoding,
                                  Moments moments = Moments::plain);
  /// Multiplies every column by `gain`, and no more: for columns that are on one scale already.
  [[nodiscard]] static Scaler uniform(std::size_t width, float gain);
  [[nodiscard]] static Scaler load(const store::Reader& in, std::size_t view_width);
  friend void save(const Scaler& scaler, const store::Writer& out);

  /// Scales a view so that distances between its rows mean something, without the help of labels.
  ///
  /// Dense columns become z-scores, and rows that are mostly zeros get one length. Counts are
  /// logged first: dense ones at a common depth, and sparse ones weighed by their rarity (TF-IDF).
  /// Columns that are principal components already keep their spreads.
  [[nodiscard]] static Scaler for_distances(const dataset::TrainingData& data, std::size_t view,
                                            std::span<const std::size_t> rows);
  /// A model file holds such a scaler under other names.
  [[nodiscard]] static Scaler load_for_distances(const store::Reader& in, std::size_t view_width);
  void save_for_distances(const store::Writer& out) const;

  /// Z-scores, with dense counts logged first, or `magnitudes` for rows that are mostly zeros.
  [[nodiscard]] static Scaler invertible(const dataset::TrainingData& data, std::size_t view,
                                         std::span<const std::size_t> rows);
  /// For such a scaler: what an output was before it was scaled.
  [[nodiscard]] float restored(std::size_t output, float scaled) const;

  [[nodiscard]] Scale scale() const { return scale_; }
  [[nodiscard]] bool logs_counts() const { return logs_counts_; }
  [[nodiscard]] bool is_sparse() const {
    return scale_ == Scale::unit_rows || scale_ == Scale::magnitudes;
  }
  [[nodiscard]] std::size_t outputs() const {
    return encoding_.empty() ? width_ : encoding_.size();
  }

  /// Multiplies each output by its factor from now on.
  void emphasise(std::span<const float> factors);
  [[nodiscard]] float emphasis(std::size_t output) const { return moments_[2][output]; }

  /// The column of the view that an output comes from.
  [[nodiscard]] std::size_t column_of(std::size_t output) const {
    return encoding_.empty() ? output : encoding_[output].column;
  }

  [[nodiscard]] int level_of(std::size_t output) const {
    return encoding_.empty() ? EncodedColumn::numeric : encoding_[output].level;
  }

  /// The encoded values of a row, with counts logged. Valid until this thread's next `read`.
  [[nodiscard]] std::span<float> read(const Matrix& values, std::size_t row) const;

  /// Scales what `read` gave, in place. Not for a sparse scale.
  [[nodiscard]] std::span<float> apply(std::span<float> encoded) const;

  /// Appends a row's scaled non-zeros, and leaves the row open. Only for a sparse scale.
  void append_sparse(const Matrix& values, std::size_t row, SparseRows& out) const;

 private:
  Scaler(Scale scale, std::size_t width) : scale_(scale), width_(width) {}

  /// How many samples must have a value in a column for it to be learnt.
  [[nodiscard]] static std::size_t least_known(const Matrix& values);

  std::span<float> rank(std::span<float> encoded) const;
  void set_encoding(ColumnEncoding encoding);
  void set_sparse_columns(std::span<const std::int32_t> columns);
  void fit_sparse_columns(const Matrix& values, std::span<const std::size_t> rows);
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

  bool logs_counts_ = false;
  float depth_ = 0;  // the total that each dense row of counts is brought to; 0 for none
  std::vector<float> rarities_;          // of each sparse output: its inverse document frequency
  std::vector<std::int32_t> output_of_;  // `encoding_` backwards, for sparse rows: −1 if not read
};

/// The total of a row of counts.
[[nodiscard]] double depth_of(std::span<const float> row);

/// True when over a third of the columns have a long tail, as counts and concentrations do.
[[nodiscard]] bool is_skewed(const Matrix& values, std::span<const std::size_t> rows,
                             ColumnEncoding encoding);

}  // namespace manyview::features
