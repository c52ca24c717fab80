#include "kernels/sort.hpp"

#include <algorithm>

#include "each_target.hpp"

namespace manyview::testing {
namespace {

TEST(SortColumns, MatchesTheStandardSortWithTiesAndGaps) {
  on_each_target([] {
    Random random(1);
    for (const std::size_t rows : {0, 1, 2, 3, 7, 16, 17, 100, 513}) {
      Buffer values = noise(rows, 21, random, 5);
      std::vector<std::vector<float>> plain(values.cols());
      for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t j = 0; j < values.cols(); ++j) {
          float& x = values[i][j];
          if (j % 2 == 0) x = std::round(x);
          if (random.below(20) < j) x = NAN;
          if (!std::isnan(x)) plain[j].push_back(x);
        }
      }
      const std::vector<std::size_t> known = kernels::sort_columns(values);
      ASSERT_EQ(known.size(), plain.size());
      for (std::size_t j = 0; j < plain.size(); ++j) {
        std::ranges::sort(plain[j]);
        ASSERT_EQ(known[j], plain[j].size());
        for (std::size_t i = 0; i < known[j]; ++i) ASSERT_EQ(values[i][j], plain[j][i]) << rows;
      }
    }
  });
}

}  // namespace
}  // namespace manyview::testing
