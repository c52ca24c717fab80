#include <cmath>

#include "options/list.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

TEST(Options, AValueOutOfRangeIsRefusedByName) {
  expect_refused([] { return options::completed(TrainOptions{.hidden = {8, 0}}); },
                 {"hidden is 8, 0", "from 1 to 65536"});
  expect_refused([] { return options::completed(EmbedderOptions{.view_beta = {{"a", -1}}}); },
                 {"view_beta is -1"});
  expect_refused([] { return options::completed(PredictOptions{NAN}); }, {"coverage", "0 and 1"});
}

TEST(Options, EveryTypeComesBackFromAModelFile) {
  EmbedderOptions saved{.preset = Preset::paper,
                        .seed = UINT64_MAX,
                        .learning_rate = 0.25,
                        .hidden = {5, 3},
                        .view_beta = {{"a.b", 2}, {"c", 0}}};
  store::Archive archive;
  options::save_copy(saved, store::Writer(archive).in("options"));
  EmbedderOptions loaded;
  options::load(options::list(loaded), store::Reader(archive).in("options"));

  saved = options::completed(saved);
  const options::List expected = options::list(saved);
  for (std::size_t i = 0; const options::Option& option : options::list(loaded)) {
    EXPECT_TRUE(option.get() == expected[i++].get()) << option.name;
  }
}

}  // namespace
}  // namespace manyview::testing
