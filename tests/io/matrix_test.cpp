#include <random>

#include "files.hpp"
#include "io/formats/npy.hpp"

namespace manyview::testing {
namespace {

class Matrices : public Files {
 protected:
  Cohort file(const std::string& name, std::string_view bytes) {
    return read({.views = {put(name, bytes)}});
  }
  Cohort market(const std::string& rest) { return file("m.mtx", "%%MatrixMarket matrix " + rest); }
};

std::string npy(std::size_t rows, std::size_t cols, const std::vector<float>& values) {
  return io::npy_header(rows, cols)
      .append(reinterpret_cast<const char*>(values.data()), 4 * values.size());
}

TEST_F(Matrices, RandomValuesSurviveNpyAndMatrixMarket) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const std::size_t rows = 1 + random() % 9;
    const std::size_t cols = 1 + random() % 9;
    std::vector<float> values(rows * cols);
    std::string entries;
    const std::size_t count = random() % 20;
    for (std::size_t entry = 0; entry < count; ++entry) {
      const std::size_t at = random() % values.size();
      const float value = std::normal_distribution<float>()(random);
      values[at] += value;
      entries += fmt::format("{} {} {:.9g}\n", at / cols + 1, at % cols + 1, value);
    }
    const Cohort dense = file(fmt::format("{}.NPY", trial), npy(rows, cols, values));
    EXPECT_EQ(dense.views()[0].values.row(rows - 1).back(), values.back());
    const Cohort sparse =
        market(fmt::format("coordinate real general\n{} {} {}\n{}", rows, cols, count, entries));
    EXPECT_TRUE(sparse.views()[0].values.is_sparse());
    EXPECT_EQ(dump(sparse), dump(dense));
  }
}

TEST_F(Matrices, MatrixMarketKinds) {
  EXPECT_EQ(dump(market("coordinate pattern symmetric\n% c\n2 2 2\n2 1\n2 2\n")),
            "/ 1: 0 1 / 2: 1 1");
  EXPECT_EQ(dump(market("array integer general\n2 2\n1\n2\n3\n4\n")), "/ 1: 1 3 / 2: 2 4");
  EXPECT_EQ(dump(market("array real skew-symmetric\n2 2\n5\n")), "/ 1: 0 -5 / 2: 5 0");
}

TEST_F(Matrices, ClaimsAreCheckedAgainstTheFile) {
  const auto refused = [&](const std::string& rest, std::string_view words) {
    expect_refused([&] { return market(rest); }, {"m.mtx", words});
  };
  refused("coordinate real general\n2 2 99999999999\n1 1 1\n", "holds 1");
  refused("coordinate real general\n1e30 2 0\n", "limit");
  refused("coordinate real general\n2 2 1\n3 1 1\n", "row 3, column 1");
  refused("coordinate real general\n2 2 2\n1 2 3e38\n1 2 3e38\n", "row 1, column 2");
  refused("coordinate complex general\n1 1 1\n1 1 1 1\n", "complex");
  expect_refused([&] { return file("a.npy", npy(1ULL << 62, 4, {})); }, {"a.npy claims"});
  expect_refused([&] { return file("b.npy", npy(2, 2, {1, 2, 3})); }, {"16 bytes", "holds 12"});
  expect_refused([&] { return file("c.npy", npy(2, 2, {1, 2, HUGE_VALF, 4})); },
                 {"row 2, column 1"});
  expect_refused([&] { return file("d.npy", npy(0, 2, {})); }, {"empty"});
  for (const char* name : {"e.npy", "e.npz", "e.mat", "e.mtx"}) {
    expect_refused([&] { return file(name, "a,b\n1,2\n"); }, {name, "again"});
  }
}

}  // namespace
}  // namespace manyview::testing
