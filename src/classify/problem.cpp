#include "classify/problem.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "options/list.hpp"

namespace manyview::classify {
namespace {

// A label teaches nothing without a view, and must not make a class of its own.
dataset::EncodedLabels encode_usable(const Labels& labels, const Rows& usable, const Run& run) {
  if (usable.size() == labels.size()) return dataset::encode_labels(labels);
  Labels kept(labels.size());
  for (const std::size_t row : usable) kept[row] = labels[row];
  const auto dropped = std::ranges::count(kept, "") - std::ranges::count(labels, "");
  if (dropped > 0) note(run, "labelled samples left out because they have no view: {}", dropped);
  return dataset::encode_labels(kept);
}

void warn_of_lone_classes(const dataset::EncodedLabels& labels, const Run& run) {
  const std::vector<std::size_t> sizes = labels.counts();
  std::vector<std::string> lone;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (sizes[k] == 1) lone.push_back(labels.names[k]);
  }
  if (lone.empty()) return;
  warn(run, "a class of one sample can hardly be learnt, and cannot be checked: {}",
       quoted_list(lone));
}

void warn_of_unknown_classes(const dataset::EncodedLabels& labels, const ClassifierOptions& options,
                             const Run& run) {
  std::vector<std::string> unknown;
  for (const auto& [name, weight] : options.class_weights) {
    if (std::ranges::find(labels.names, name) == labels.names.end()) unknown.push_back(name);
  }
  if (unknown.empty()) return;
  warn(run, "no sample has a class that was given a weight: {}; the classes are {}",
       quoted_list(unknown), quoted_list(labels.names));
}

Labels weighted_only(Labels labels, std::span<const double> weights) {
  if (weights.size() != labels.size()) {
    refuse("there are {} sample weights for {} rows; give one for each row", weights.size(),
           labels.size());
  }
  for (std::size_t row = 0; row < labels.size(); ++row) {
    if (labels[row].empty()) continue;
    if (!std::isfinite(weights[row]) || weights[row] < 0) {
      refuse("row {} has the sample weight {}; give a number of 0 or more", row + 1, weights[row]);
    }
    if (weights[row] == 0) labels[row].clear();
  }
  if (std::ranges::all_of(weights, [](double weight) { return weight == 0; })) {
    refuse("every sample weight is zero; give some rows a weight above 0");
  }
  return labels;
}

// Into the range of a float. Weights that are all alike are no weights.
std::vector<float> scaled(std::span<const double> weights) {
  double largest = 0;
  for (const double weight : weights)
    largest = std::isfinite(weight) ? std::max(largest, weight) : largest;
  if (std::ranges::none_of(weights, [&](double w) { return w > 0 && w < largest; })) return {};
  std::vector<float> shares;
  for (const double weight : weights)
    shares.push_back(static_cast<float>(std::max(1e-12, weight / largest)));
  return shares;
}

}  // namespace

Problem pose_problem(const Views& views, const Labels& labels, const Labels& groups,
                     const ClassifierOptions& options, const Run& run,
                     std::span<const double> weights) {
  Problem problem;
  problem.data = dataset::prepare_training(views);
  problem.views = views.size();
  const std::size_t rows = views.front().values.rows();
  dataset::require_one_a_row(labels.size(), rows, "labels");
  dataset::EncodedLabels encoded = encode_usable(
      weights.empty() ? labels : weighted_only(labels, weights), problem.data.rows, run);
  dataset::require_classes(encoded);
  for (const std::size_t row : problem.data.rows) {
    if (encoded.codes[row] != dataset::EncodedLabels::none) problem.labelled.push_back(row);
  }
  problem.set_groups(groups, run);

  std::size_t columns = 0;
  for (const ViewSchema& view : problem.data.schema) columns += view.width;
  problem.options = options::completed(
      options, options::ClassifierSize{problem.labelled.size(), encoded.names.size(),
                                       columns / views.size(), problem.is_mostly_unlabelled()});
  problem.trains_jointly = options.preset == Preset::paper;
  problem.seed = options.seed;
  problem.hidden = problem.options.hidden;
  problem.schedule = {.epochs = *problem.options.epochs,
                      .batch_size = *problem.options.batch_size,
                      .learning_rate = problem.options.learning_rate.value_or(0),
                      .cosine_decay = !problem.trains_jointly,
                      .l2 = 1e-5F};
  problem.balances_strata =
      options.class_weight == ClassWeight::balanced || !options.class_weights.empty();
  warn_of_lone_classes(encoded, run);
  warn_of_unknown_classes(encoded, options, run);
  problem.target = problem.classes =
      std::make_shared<targets::Classes>(std::move(encoded), problem.options, scaled(weights));
  return problem;
}

}  // namespace manyview::classify
