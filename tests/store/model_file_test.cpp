#include "manyview/model_file.hpp"

#include "manyview/clusterer.hpp"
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
    EXPECT_EQ(from_bytes(bytes).kind(), model.kind());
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

TEST(ModelFile, AFrontEndsMetadataSurvivesASecondSave) {
  for (Model& model : tiny_models()) {
    model.metadata = R"({"width": 7})";
    const Model opened = from_bytes(to_bytes(model));
    EXPECT_EQ(from_bytes(to_bytes(opened)).metadata, R"({"width": 7})");
  }
}

TEST(ModelFile, EachTypeOfTensorComesBackExactly) {
  const std::vector<float> coarse = {1, -0.375F, 0x1.02p-30F}, fine = {1, 0.1F};
  const std::vector<std::int32_t> whole = {-1, 16'777'217};
  store::Archive archive;
  const store::Writer out(archive);
  out.floats("coarse", coarse);
  out.floats("fine", fine);
  out.integers("whole", whole);
  EXPECT_EQ(archive.tensors["coarse"].bytes.size(), 2 * coarse.size());

  const store::Archive opened = store::decode(store::encode(archive));
  const store::Reader in(opened);
  EXPECT_EQ(in.floats("coarse"), coarse);
  EXPECT_EQ(in.floats("fine"), fine);
  EXPECT_EQ(in.integers("whole"), whole);
  expect_refused([&] { return in.floats("whole"); }, {"'whole'"});
}

TEST(ModelFile, PredictionUsesTheConstantsOfTheFile) {
  const Model model = tiny_models()[1];
  const Views far = {{"a", Matrix(1, 3, {500, -300, 90})}};
  const Views near = {planted_view("a", 1, 3, 4, Random(3))};
  const auto confidence = [](const Model& of, const Views& views) {
    return Classifier(of).predict(views)[0].confidence;
  };
  for (const auto& [constant, views] :
       {std::pair("opinion_floor", near), {"distrusted_sharpness", far}}) {
    store::Archive archive = store::decode(to_bytes(model));
    archive.settings.at(constant) = 0.5;
    EXPECT_NE(confidence(from_bytes(store::encode(archive)), views), confidence(model, views));
  }
}

TEST(ModelFile, ASparseColumnThatTrainingNeverSawTakesNoSpace) {
  const auto words = [](std::size_t width) {
    std::vector<std::size_t> starts = {0};
    std::vector<std::uint32_t> columns;
    for (std::uint32_t row = 0; row < 90; ++row) {
      columns.insert(columns.end(), {row % 3, 3 + row % 20, 30 + row % 7});
      starts.push_back(columns.size());
    }
    return Views{
        {"words", Matrix::sparse(width, starts, columns, std::vector(columns.size(), 1.0F))}};
  };
  const Views wide = words(20'000);
  const Classifier model = Classifier::train(wide, planted_labels(90));
  const std::string bytes = to_bytes(model);
  EXPECT_LT(bytes.size(), 20'000U * 64 * 2) << "the size of one network's first layer";
  const Predictions before = model.predict(wide);
  const Predictions after = Classifier(from_bytes(bytes)).predict(wide);
  for (std::size_t i = 0; i < before.size(); ++i) {
    EXPECT_EQ(after[i].label, i % 3);
    EXPECT_EQ(after[i].confidence, before[i].confidence);
  }

  store::Archive archive = store::decode(bytes);
  store::Tensor& inputs = archive.tensors.at("expert.0.member.0.layer.0.inputs");
  inputs = store::Tensor::of(std::vector<std::int32_t>(inputs.cols, 20'000));
  expect_refused([&] { return from_bytes(store::encode(archive)); }, {"inputs"});
}

TEST(ModelFile, NeverHoldsNaN) {
  store::Archive archive;
  EXPECT_THROW(store::Writer(archive).floats("weights", std::vector{1.0F, NAN}), Error);
}

}  // namespace
}  // namespace manyview::testing
