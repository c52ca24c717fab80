#include <cmath>

#include "options/list.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

TEST(Options, ThePresetFillsOnlyWhatIsNotSet) {
  const ClassifierOptions filled =
      options::completed(ClassifierOptions{.preset = Preset::paper, .epochs = 7},
                         options::ClassifierSize{100, 2, 500});
  EXPECT_EQ(filled.epochs, 7U);
  EXPECT_EQ(filled.batch_size, 128U);
  EXPECT_EQ(filled.kl_weight, 1);
  EXPECT_FALSE(filled.learning_rate);
}

TEST(Options, FewRowsOfWideViewsGetSmallNetworksAndAsManySteps) {
  const auto settings = [](options::ClassifierSize size, ClassifierOptions given = {}) {
    given = options::completed(std::move(given), size);
    return std::array{given.hidden.front(), *given.batch_size, *given.epochs};
  };
  using Settings = std::array<std::size_t, 3>;
  EXPECT_EQ(settings({480, 10, 600}), (Settings{64, 32, 20}));
  EXPECT_EQ(settings({480, 10, 600}, {.batch_size = 128}), (Settings{64, 128, 80}));
  EXPECT_EQ(settings({480, 68, 600}), (Settings{256, 128, 80})) << "many classes";
  EXPECT_EQ(settings({480, 10, 40}), (Settings{256, 128, 80})) << "narrow views";
  EXPECT_EQ(settings({4000, 10, 4000}), (Settings{256, 128, 40})) << "many rows";
}

TEST(Options, AValueOutOfRangeIsRefusedByName) {
  expect_refused([] { return options::completed(ClassifierOptions{.hidden = {8, 0}}); },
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
