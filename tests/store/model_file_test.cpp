#include "manyview/model_file.hpp"

#include "store/safetensors.hpp"
#include "support/expect.hpp"
#include "support/planted.hpp"

namespace manyview::testing {
namespace {

std::vector<Model> tiny_models() {
  const Views views = {planted_view("a", 90, 3, 4, Random(1)),
                       planted_view("b", 90, 4, 4, Random(2))};
  Labels few = planted_labels(30);
  few.resize(90);
  const Clusterer clusterer = Clusterer::train(
      views, {.embedder = {.epochs = 2, .hidden = {4}, .dim = 2, .view_beta = {{"b", 0.1}}}});
  return {Classifier::train(views, few, {Preset::paper, 0, 2, 16, 0.01, {4}}),
          Classifier::train(views, few, {.hidden = {4}}), clusterer.embedder(), clusterer};
}

TEST(ModelFile, EveryKindComesBackWhole) {
  for (const Model& model : tiny_models()) {
    const std::string bytes = to_bytes(model);
    EXPECT_EQ(from_bytes(bytes).index(), model.index());
    EXPECT_TRUE(to_bytes(from_bytes(bytes)) == bytes);
  }
}

TEST(ModelFile, ACutOrAChangedValueIsRefused) {
  const std::string bytes = to_bytes(tiny_models().front());
  for (std::size_t size = 0; size < bytes.size(); size += 61) {
    EXPECT_THROW((void)from_bytes(bytes.substr(0, size)), InputError);
  }
  for (const std::size_t at : {bytes.size() - 9, bytes.find("paper")}) {
    std::string changed = bytes;
    changed[at] ^= 1;
    expect_refused([&] { return from_bytes(changed); }, {"checksum"});
  }
}

TEST(ModelFile, ANewerFormatIsRefusedByName) {
  std::string bytes = to_bytes(tiny_models().front());
  const std::string_view key = R"("format_version":")";
  bytes[bytes.find(key) + key.size()] = '9';
  expect_refused([&] { return from_bytes(bytes); }, {"version 9", "upgrade"});
}

TEST(ModelFile, NeverHoldsNaN) {
  store::Archive archive;
  EXPECT_THROW(store::Writer(archive).floats("weights", std::vector{1.0F, NAN}), Error);
}

}  // namespace
}  // namespace manyview::testing
