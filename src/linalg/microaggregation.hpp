#pragma once

#include <span>
#include <vector>

#include "base/rows.hpp"
#include "kernels/block.hpp"
#include "store/archive.hpp"

// A model file holds no single sample, so where a method needs samples it keeps means of several.
namespace manyview::linalg {

inline constexpr std::size_t least_averaged = 5;

/// Cuts `rows` of `points` into groups of near ones, each of `least_averaged` to twice that less
/// one. Gives none for fewer rows.
[[nodiscard]] std::vector<Rows> near_groups(ConstBlock points, const Rows& rows);

/// A row for each group.
[[nodiscard]] Buffer group_means(ConstBlock points, std::span<const Rows> groups);

/// The distribution of some numbers, as the means of runs of them in their order.
class Quantiles {
 public:
  Quantiles() = default;
  explicit Quantiles(std::vector<float> values);

  [[nodiscard]] static Quantiles load(const store::Reader& in, const std::string& name);
  void save(const store::Writer& out, const std::string& name) const;

  /// How many numbers there were.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// The rank that a new number falls below at most this share of the time, as in split conformal
  /// prediction. 0 when the numbers are too few for that.
  [[nodiscard]] std::size_t rank_of(double share) const {
    return std::min(static_cast<std::size_t>(static_cast<double>(size_ + 1) * share + 1e-9), size_);
  }

  /// An estimate of the `rank`-th smallest, from 1 to `size()`.
  [[nodiscard]] float at(std::size_t rank) const;

 private:
  std::vector<float> means_;
  std::size_t size_ = 0;
};

}  // namespace manyview::linalg
