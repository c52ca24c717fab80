#include <cstdint>
#include <cstring>

#include "driver.hpp"
#include "manyview/manyview.hpp"

namespace manyview::fuzz {
namespace {

const Run one_thread{.threads = 1};

Matrix some_values(std::size_t rows, std::size_t cols) {
  std::vector<float> values(rows * cols);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i * i % 7 % 2);
  return {rows, cols, std::move(values)};
}

Views views_for(const std::vector<ViewSchema>& schemas, std::size_t rows) {
  Views views;
  for (const ViewSchema& view : schemas) {
    if (view.width < 1000)
      views.push_back({view.name, some_values(rows, view.width), view.columns});
  }
  return views;
}

void apply(const Model& model) {
  const Views views = views_for(model.views(), 2);
  if (model.kind() == "embedder") {
    (void)Embedder(model).embed(views, one_thread);
    (void)Embedder(model).specific(views, one_thread);
  } else if (model.kind() == "clusterer") {
    (void)Clusterer(model).assign(views, one_thread);
  } else {
    const SupervisedModel supervised(model);
    const Predictions answers = supervised.predict(views, {}, one_thread);
    if (supervised.task().name == "survival")
      (void)SurvivalModel(model).survival(answers[0].risk, 1);
  }
}

}  // namespace

// An input is a file with its header's length replaced by a line feed after the header, so that
// the header can grow and shrink.
std::vector<std::string> seeds() {
  const Views views = views_for({{"a", 2, {{"x"}, {"y", {"u", "v"}}}}, {"b", 1}}, 12);
  Labels labels;
  std::vector<double> values;
  std::vector<FollowUp> follow_ups;
  for (int row = 0; row < 12; ++row) {
    labels.push_back(std::to_string(row % 2));
    follow_ups.push_back({values.emplace_back(row), row % 3 > 0});
  }
  std::vector files = {to_bytes(Regressor::train(views, values)),
                       to_bytes(SurvivalModel::train(views, follow_ups))};
  for (const Preset preset : {Preset::paper, Preset::recommended}) {
    const EmbedderOptions embedder{
        .preset = preset, .epochs = 1, .hidden = {2}, .dim = 2, .shared_dim = 2};
    files.push_back(
        to_bytes(Classifier::train(views, labels, {.preset = preset, .epochs = 1, .hidden = {2}})));
    files.push_back(to_bytes(Clusterer::train(views, {.clusters = 2, .embedder = embedder})));
  }
  for (std::string& file : files) {
    std::uint64_t length = 0;
    std::memcpy(&length, file.data(), sizeof length);
    file.erase(0, sizeof length).insert(length, "\n");
  }
  return files;
}

void try_input(std::string_view input) {
  std::string file(input);
  if (const std::uint64_t length = input.find('\n'); length != input.npos) {
    file.erase(length, 1).insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  }
  apply(from_bytes(file));
}

}  // namespace manyview::fuzz
