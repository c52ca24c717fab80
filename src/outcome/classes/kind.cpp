#include <algorithm>
#include <cmath>
#include <map>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "outcome/classes/judge.hpp"
#include "outcome/classes/target.hpp"

namespace manyview::outcome {
namespace {

void warn_of_twin_classes(const Labels& classes, const Run& run) {
  std::map<std::string, std::string_view> seen;
  for (const std::string& name : classes) {
    const auto number = dataset::parse_number(name);
    const auto [twin, is_new] =
        seen.try_emplace(number ? fmt::format("{}", *number) : loose_name(name), name);
    if (is_new) continue;
    return warn(run, "{} and {} are read as two classes; spell them alike if they are one",
                shown(twin->second), shown(name));
  }
}

// scikit-learn marks an unlabelled row with -1.
void warn_of_unlabelled_class(const Labels& classes, const Run& run) {
  constexpr auto words = std::to_array<std::string_view>(
      {"unknown", "notknown", "unlabelled", "unlabeled", "unassigned", "unannotated",
       "unclassified", "undetermined", "missing", "na", "nan", "tbd"});
  const bool has_codes = std::ranges::count(classes, "0") + std::ranges::count(classes, "2") == 2;
  for (const std::string& name : classes) {
    if (name == "?" || std::ranges::count(words, loose_name(name)) > 0 ||
        (has_codes && name == "-1" && classes.front() == name)) {
      warn(run,
           "{} is learnt as a class; leave those labels empty if it means that they are not known",
           shown(name));
    }
  }
}

// A label teaches nothing without a view or a weight, and must not make a class of its own.
Labels usable_labels(const SampleInfo& info, const Rows& usable) {
  Labels kept(info.labels.size());
  for (const std::size_t row : usable) {
    if (info.weights.empty() || info.weights[row] != 0) kept[row] = info.labels[row];
  }
  return kept;
}

void check_weights(const SampleInfo& info) {
  const std::vector<double>& weights = info.weights;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (info.labels[row].empty() || (std::isfinite(weights[row]) && weights[row] >= 0)) continue;
    refuse("row {} has the sample weight {}; give a number of 0 or more", row + 1, weights[row]);
  }
  if (!weights.empty() && std::ranges::all_of(weights, [](double weight) { return weight == 0; }))
    refuse("every sample weight is zero; give some rows a weight above 0");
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

void warn_of_unknown_classes(const dataset::EncodedLabels& labels, const TrainOptions& options,
                             const Run& run) {
  std::vector<std::string> unknown;
  for (const auto& [name, weight] : options.class_weight.by_class) {
    if (!find_name(name, labels.names)) unknown.push_back(name);
  }
  if (unknown.empty()) return;
  warn(run, "no sample has a class that was given a weight: {}; the classes are {}",
       quoted_list(unknown), quoted_list(labels.names));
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

class ClassKind final : public Kind {
 public:
  ClassKind()
      : Kind({"classify",
              "classifier",
              "accuracy",
              true,
              {"preset", "activation", "dissonance_weight", "kl_weight", "class_weight",
               "class_weights", "weights"}}) {}

  void check(const SampleInfo& info, const dataset::Place& /*place*/,
             const Run& run) const override {
    check_weights(info);
    if (info.is_new) return;
    const dataset::EncodedLabels labels = dataset::encode_labels(info.labels);
    dataset::require_classes(labels);
    warn_of_twin_classes(labels.names, run);
    warn_of_unlabelled_class(labels.names, run);
    dataset::doubt_classes(labels, run);
  }

  [[nodiscard]] std::vector<dataset::Aspect> aspects(const SampleInfo& info) const override {
    return {dataset::aspect_of_classes("the labels", info.labels)};
  }

  [[nodiscard]] std::vector<metrics::Response> responses(const SampleInfo& info) const override {
    const dataset::EncodedLabels labels = dataset::encode_labels(info.labels);
    std::vector<metrics::Response> all;
    for (const std::string& own : labels.names.size() > 1 ? labels.names : Labels()) {
      all.push_back({.family = metrics::Response::Family::logistic, .name = own});
      for (const std::string& label : info.labels)
        all.back().values.push_back(label.empty() ? NAN : static_cast<double>(label == own));
    }
    return all;
  }

  [[nodiscard]] std::shared_ptr<const Target> target(const SampleInfo& info, const Rows& usable,
                                                     const TrainOptions& given,
                                                     const Run& run) const override {
    const Labels with_view = items_at<std::string>(info.labels, usable);
    const auto dropped = (std::ssize(info.labels) - std::ranges::count(info.labels, "")) -
                         (std::ssize(with_view) - std::ranges::count(with_view, ""));
    if (dropped > 0) note(run, "labelled samples left out because they have no view: {}", dropped);
    dataset::EncodedLabels labels = dataset::encode_labels(usable_labels(info, usable));
    dataset::require_classes(labels);
    warn_of_lone_classes(labels, run);
    warn_of_unknown_classes(labels, given, run);
    return std::make_shared<Classes>(std::move(labels), given, scaled(info.weights));
  }

  // A new cohort may lack some of the model's classes, even all but one.
  [[nodiscard]] std::unique_ptr<Judge> judge(const SampleInfo& info, const Rows& usable,
                                             const Calibration* saved) const override {
    Labels kept = usable_labels(info, usable);
    if (saved != nullptr) respell(kept, saved->classes());
    if (saved != nullptr) kept.insert(kept.end(), saved->classes().begin(), saved->classes().end());
    dataset::EncodedLabels labels = dataset::encode_labels(kept);
    if (saved == nullptr) dataset::require_classes(labels);
    labels.codes.resize(info.labels.size());
    return judge_classes(
        std::make_shared<Classes>(std::move(labels), TrainOptions{.activation = Activation::exp}));
  }

  [[nodiscard]] std::shared_ptr<const Calibration> load(const store::Reader& in,
                                                        const TrainOptions& given) const override {
    return std::make_shared<ClassCalibration>(in, *given.activation);
  }
};

}  // namespace

const Kind& class_kind() {
  static const ClassKind kind;
  return kind;
}

}  // namespace manyview::outcome
