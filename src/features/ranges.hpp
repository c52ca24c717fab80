#pragma once

#include <vector>

#include "dataset/checked_table.hpp"
#include "store/archive.hpp"

namespace manyview::features {

/// Where some columns of a view lay in training, to judge new cells by.
class Ranges {
 public:
  /// Those of the `columns` that are constant or hardly known get none.
  [[nodiscard]] static Ranges fit(const dataset::CheckedTable& table, const Rows& columns);
  [[nodiscard]] static Ranges load(const store::Reader& in, std::size_t view_width);
  friend void save(const Ranges& ranges, const store::Writer& out);

  /// Makes the cells that lie far outside their range missing, and returns how many. A row with
  /// many of them stays as it is, so that it loses its trust as a whole.
  std::size_t set_aside(std::span<float> row) const;

  /// Where the cells of a new cohort lie.
  class Tally {
   public:
    explicit Tally(const Ranges& ranges) : ranges_(ranges), counts_(ranges.columns_.size()) {}
    void add(std::span<const float> row);
    /// The columns most of whose cells lie beyond one end of their range, and not by chance,
    /// and those of which a fifth lie far outside it.
    [[nodiscard]] Rows shifted() const;

   private:
    struct Counts {
      std::uint32_t known = 0, below = 0, above = 0, far = 0;
    };
    const Ranges& ranges_;
    std::vector<Counts> counts_;
  };

  [[nodiscard]] std::size_t size() const { return columns_.size(); }

 private:
  enum Limit { low_fence, bottom, top, high_fence, known_rows, limit_count };

  std::vector<std::int32_t> columns_;
  Buffer limits_;  // a row for each `Limit`
};

}  // namespace manyview::features
