// bench_ablation FOLDS PART,PART... BUNDLE | VIEW... LABELS
// Switches off each part of the default classifier in turn, and scores the first FOLDS of five
// folds.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "manyview/read.hpp"
#include "supervised/predict.hpp"
#include "supervised/train.hpp"
#include "validation/damage.hpp"

using namespace manyview;

namespace {

struct Side {
  Views views;
  Labels labels{};

  Side(const Cohort& data, const Rows& rows) : views(data.views()) {
    for (View& view : views) view.values = view.values.select_rows(rows);
    for (const std::size_t row : rows) labels.push_back(data.info().labels[row]);
  }
};

// Sums over rows.
struct Tally {
  double rows = 0, right = 0, log_loss = 0;

  void add(const supervised::Model& model, const Views& views, const Labels& labels) {
    const Predictions predictions = supervised::predict(model, views, {}, {});
    const Labels& classes = predictions.classes();
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const std::size_t truth = std::ranges::find(classes, labels[i]) - classes.begin();
      rows += 1;
      right += predictions[i].label == truth ? 1 : 0;
      if (truth < classes.size()) log_loss -= std::log(predictions[i].probabilities[truth]);
    }
  }
  [[nodiscard]] double percent() const { return 100 * right / rows; }
};

struct Scores {
  Tally clean, alone, withheld, drowned, swapped;

  void add(const supervised::Model& model, const Side& train, const Side& test) {
    clean.add(model, test.views, test.labels);
    for (std::size_t v = 0; v < test.views.size(); ++v) {
      Views damaged = test.views;
      alone.add(model, validation::keep_views(test.views, v, v + 1), test.labels);
      damaged[v].values = validation::missing(test.views[v].values);
      withheld.add(model, damaged, test.labels);
      damaged[v].values =
          validation::Noise(train.views[v]).added_to(test.views[v].values, 10, Random(v));
      drowned.add(model, damaged, test.labels);
      damaged[v].values = validation::swapped(test.views[v].values, Random(v));
      swapped.add(model, damaged, test.labels);
    }
  }
};

// The other parts come after the experts, which can then be reused.
bool changes_experts(std::string_view part) {
  return part == "relevance" || part == "blanking" || part == "screening";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) return 2;
  std::vector<std::string> parts;
  for (const auto part : std::views::split(std::string_view(argv[2]), ','))
    parts.emplace_back(part.begin(), part.end());
  io::Request request{.views = {argv + 3, argv + argc}, .task = "classify"};
  if (request.views.size() > 1) {
    request.labels = request.views.back();
    request.views.pop_back();
  }
  const Cohort data = io::read_cohort(request);
  std::map<std::string, Scores> scores;
  const auto folds =
      dataset::stratified_folds(dataset::encode_labels(data.info().labels), {}, 5, Random(0));
  for (const dataset::Fold& fold : folds | std::views::take(std::stoi(argv[1]))) {
    const Side train(data, fold.train), test(data, fold.test);
    const supervised::Training posed(train.views, {.task = "classify", .labels = train.labels}, {},
                                     {});
    supervised::Training problem = posed;
    problem.without = {"racing"};  // so that a rival can step in for the part that is off
    const fusion::Trials trials = fusion::run_trials(problem, {});
    for (const std::string& part : parts) {
      supervised::Training without = changes_experts(part) ? posed : problem;
      without.without = {part};
      scores[part].add(changes_experts(part) ? without.fit({}) : without.assemble(trials, {}),
                       train, test);
    }
  }
  fmt::print("| Without | Accuracy | Log loss | A view alone | Withheld | Drowned | Swapped |\n");
  for (const std::string& part : parts) {
    const auto& [clean, alone, withheld, drowned, swapped] = scores[part];
    fmt::print("| {} | {:.2f} | {:.3f} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |\n", part,
               clean.percent(), clean.log_loss / clean.rows, alone.percent(), withheld.percent(),
               drowned.percent(), swapped.percent());
  }
}
