#include "store/migration.hpp"

#include <gmock/gmock.h>

#include "features/scaler.hpp"

namespace manyview::testing {
namespace {

TEST(Migration, QuantileBinsScaleAsBeforeHoweverOftenTheyAreSaved) {
  Buffer starts(2, 2), gains(2, 2), moments(3, 4);
  std::ranges::fill(starts.row(1), 4.0F);
  for (const std::size_t bin : {0, 1}) std::ranges::fill(gains.row(bin), 0.25F);
  std::ranges::fill(moments.row(1), 1.0F);
  store::Archive archive;
  const store::Writer out(archive, "input.");
  out.set("scale", "bins");
  out.set("z_limit", 10.0);
  out.integers("encoding", {});
  out.tensor("ramp_starts", starts);
  out.tensor("ramp_gains", gains);
  out.tensor("moments", moments);

  for (int round = 0; round < 2; ++round) {
    store::migrate(archive);
    const auto scaler = features::Scaler::load(store::Reader(archive, "input."), 2);
    const std::span<const float> bins =
        scaler.apply(scaler.read(Matrix(1, 2, std::vector<float>{1, 6}), 0));
    EXPECT_THAT(std::vector(bins.begin(), bins.end()), ::testing::ElementsAre(0.25, 1, 0, 0.5));
    EXPECT_EQ(scaler.column_of(3), 1U);
    save(scaler, out);
  }
}

}  // namespace
}  // namespace manyview::testing
