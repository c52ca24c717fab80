#include "kernels/histogram.hpp"

#include <algorithm>

#include "each_target.hpp"

namespace manyview::testing {
namespace {

using kernels::bin_of;
using kernels::Sums;

struct BinnedSample {
  static constexpr std::size_t rows = 300;
  std::vector<std::vector<std::uint8_t>> cells;
  std::vector<Sums> sums;
  kernels::InputGroup inputs;

  // Later inputs have fewer cells. A fifth of all are unknown.
  BinnedSample(std::size_t size, Random random) : cells(size), sums(rows) {
    for (Sums& own : sums)
      own = {{random.normal(), random.normal(), random.normal(), random.uniform()}};
    for (std::size_t slot = 0; slot < size; ++slot) {
      const std::size_t last = kernels::last_cell - 4 * slot;
      cells[slot].resize(rows);
      for (std::uint8_t& cell : cells[slot]) {
        const std::size_t known =
            kernels::first_cell + random.below(last + 1 - kernels::first_cell);
        cell = random.below(5) == 0 ? 0 : static_cast<std::uint8_t>(known);
      }
      inputs.last_bins[slot] = static_cast<float>(bin_of(last, slot));
    }
    for (std::size_t slot = 0; slot < kernels::line; ++slot)
      inputs.cells[slot] = cells[slot % size].data();
    inputs.size = size;
  }

  [[nodiscard]] float best_merit(std::span<const std::uint32_t> among, std::size_t slot,
                                 bool unknown_above, float ridge) const {
    float best = 0;
    for (std::size_t cut = 1; static_cast<float>(cut) < inputs.last_bins[slot]; ++cut) {
      Sums below, above;
      for (const std::uint32_t row : among) {
        const std::size_t bin = bin_of(cells[slot][row], slot);
        ((bin == 0 ? unknown_above : bin > cut) ? above : below) += sums[row];
      }
      if (std::min(below.curvature(), above.curvature()) > kernels::least_curvature)
        best = std::max(best, below.merit(ridge) + above.merit(ridge));
    }
    return best;
  }
};

TEST(Histogram, BestMeritsAfterASubtractionMatchASearchOfTheRows) {
  on_each_target([] {
    for (const std::size_t size : {1, 5, 16}) {
      const BinnedSample sample(size, Random(size));
      std::vector<std::uint32_t> all, taken, left;
      Sums total;
      for (std::uint32_t row = 0; row < BinnedSample::rows; ++row) {
        all.push_back(row);
        (row % 3 == 0 ? taken : left).push_back(row);
        if (row % 3 != 0) total += sample.sums[row];
      }
      kernels::Histogram whole, part;
      kernels::count(sample.inputs, all, sample.sums.data(), whole);
      kernels::count(sample.inputs, taken, sample.sums.data(), part);
      kernels::subtract(whole, part);
      constexpr std::uint32_t unknown_above = 0x6c35;
      const auto merits = kernels::best_merits(sample.inputs, whole, total, 0.5F, unknown_above);
      for (std::size_t slot = 0; slot < kernels::line; ++slot) {
        const float plain = sample.best_merit(left, slot, (unknown_above >> slot & 1) != 0, 0.5F);
        EXPECT_NEAR(merits[slot], plain, 1e-3 * plain) << slot << " of " << size;
      }
    }
  });
}

}  // namespace
}  // namespace manyview::testing
