#include <algorithm>

#include "manyview/model_file.hpp"
#include "validation/judge.hpp"

namespace manyview::validation {
namespace {

using dataset::EncodedLabels;

Labels labels_at(const EncodedLabels& labels, const Rows& rows) {
  Labels texts;
  for (const std::size_t row : rows)
    texts.push_back(labels.codes[row] == EncodedLabels::none ? ""
                                                             : labels.names[labels.codes[row]]);
  return texts;
}

class TestedClassifier final : public Tested {
 public:
  TestedClassifier(Classifier model, const EncodedLabels& labels)
      : model_(std::move(model)), labels_(labels) {
    for (const std::string& name : model_.classes())
      positions_.push_back(std::ranges::find(labels.names, name) - labels.names.begin());
  }

  [[nodiscard]] std::vector<Answer> answers(const Part& part, double coverage,
                                            const Run& run) const override {
    const Predictions predictions = model_.predict(part.views, {coverage}, run);
    std::vector<Answer> all;
    all.reserve(predictions.size());
    for (std::size_t i = 0; i < predictions.size(); ++i)
      all.push_back(answer(predictions[i], labels_.codes[part.rows[i]]));
    return all;
  }

  [[nodiscard]] std::vector<double> guesses(const Part& part, const Run& run) const override {
    const Predictions predictions = model_.predict(part.views, {}, run);
    std::vector<double> right;
    for (const std::size_t row : part.rows) {
      const std::optional<std::size_t> label = predictions[right.size()].label;
      right.push_back(label && std::cmp_equal(positions_[*label], labels_.codes[row]) ? 1 : 0);
    }
    return right;
  }

  [[nodiscard]] Explanation explain(const Part& part, const ExplainOptions& options,
                                    const Run& run) const override {
    return manyview::explain(model_, part.views, labels_at(labels_, part.rows), options, run);
  }
  [[nodiscard]] const std::vector<ViewSchema>& views() const override { return model_.views(); }
  [[nodiscard]] const ClassifierSummary& summary() const override { return model_.summary(); }
  [[nodiscard]] std::string bytes() const override { return to_bytes(model_); }

 private:
  [[nodiscard]] Answer answer(const Prediction& prediction, std::size_t truth) const {
    Answer answer;
    answer.has_view = prediction.label.has_value();
    answer.vacuity = prediction.vacuity;
    answer.dissonance = prediction.dissonance;
    answer.conflict = prediction.conflict;
    answer.trust.assign(prediction.trust.begin(), prediction.trust.end());
    answer.in_set.resize(labels_.names.size());
    metrics::Answer& scored = answer.of_class;
    scored = {truth, positions_[prediction.label.value_or(0)],
              std::vector<float>(labels_.names.size())};
    for (std::size_t own = 0; own < positions_.size(); ++own) {
      scored.probabilities[positions_[own]] = prediction.probabilities[own];
      if (!model_.has_safeguards()) continue;
      answer.in_set[positions_[own]] = prediction.in_set[own];
      scored.set_size += prediction.in_set[own];
    }
    scored.has_label = answer.has_view;
    scored.covered = answer.in_set[truth] != 0;
    answer.value = scored.right() ? 1 : 0;
    answer.loss = scored.log_loss();
    return answer;
  }

  Classifier model_;
  const EncodedLabels& labels_;
  Rows positions_;  // of the model's classes among the cohort's, since a fold may lack one
};

class ClassJudge final : public Judge {
 public:
  ClassJudge(EncodedLabels labels, Subject<ClassifierOptions, Classifier> subject)
      : labels_(std::move(labels)), subject_(std::move(subject)) {}

  [[nodiscard]] Task task() const override { return Task::classify; }
  [[nodiscard]] const EncodedLabels& strata() const override { return labels_; }

  [[nodiscard]] std::unique_ptr<Judge> shuffled(const Rows& sources) const override {
    return std::make_unique<ClassJudge>(
        EncodedLabels{labels_.names, items_at<int>(labels_.codes, sources)}, subject_);
  }

  [[nodiscard]] std::unique_ptr<Tested> train(const Part& part, const Labels& groups,
                                              std::size_t repeat, const Run& run) const override {
    if (has_saved_model())
      return std::make_unique<TestedClassifier>(std::get<Classifier>(subject_), labels_);
    ClassifierOptions options = std::get<ClassifierOptions>(subject_);
    options.seed += repeat;
    return std::make_unique<TestedClassifier>(
        Classifier::train(part.views, labels_at(labels_, part.rows), options, run, groups),
        labels_);
  }
  [[nodiscard]] std::unique_ptr<Tested> restore(const Part& /*part*/,
                                                std::string_view bytes) const override {
    return std::make_unique<TestedClassifier>(std::get<Classifier>(from_bytes(bytes)), labels_);
  }
  [[nodiscard]] bool has_saved_model() const override { return subject_.index() == 1; }
  [[nodiscard]] std::uint64_t seed() const override {
    return has_saved_model() ? 0 : std::get<ClassifierOptions>(subject_).seed;
  }

  [[nodiscard]] metrics::Metrics scores(std::span<const Answer> answers,
                                        const Rows& picked) const override {
    metrics::Metrics all = metrics::overall_metrics(of_classes(answers, picked));
    std::vector<float> clean, drowned;
    for (const std::size_t at : picked) {
      clean.push_back(answers[at].vacuity);
      drowned.push_back(answers[at].drowned_vacuity);
    }
    all.push_back({.name = "vacuity_auroc",
                   .value = metrics::auroc(drowned, std::move(clean)),
                   .trials = static_cast<double>(picked.size())});
    return all;
  }

  [[nodiscard]] metrics::Metric first_score(std::span<const Guess> guesses,
                                            const Rows& picked) const override {
    metrics::Mean right;
    for (const std::size_t at : picked) right.add(guesses[at].value);
    return right.as_share("accuracy");
  }

  [[nodiscard]] metrics::Metric fair_score(std::span<const Answer> answers,
                                           const Rows& picked) const override {
    return metrics::mean_auroc(of_classes(answers, picked));
  }

 private:
  EncodedLabels labels_;
  Subject<ClassifierOptions, Classifier> subject_;
};

}  // namespace

std::unique_ptr<Judge> judge_of(const Labels& labels, const Rows& usable,
                                Subject<ClassifierOptions, Classifier> subject) {
  Labels kept(labels.size());
  for (const std::size_t row : usable) kept[row] = labels[row];
  // A new cohort may lack some of the model's classes, even all but one.
  if (const auto* saved = std::get_if<Classifier>(&subject))
    kept.insert(kept.end(), saved->classes().begin(), saved->classes().end());
  EncodedLabels encoded = dataset::encode_labels(kept);
  if (subject.index() == 0) dataset::require_classes(encoded);
  encoded.codes.resize(labels.size());
  return std::make_unique<ClassJudge>(std::move(encoded), std::move(subject));
}

std::vector<metrics::Answer> of_classes(std::span<const Answer> answers, const Rows& picked) {
  std::vector<metrics::Answer> chosen;
  chosen.reserve(picked.size());
  for (const std::size_t at : picked) chosen.push_back(answers[at].of_class);
  return chosen;
}

metrics::Metrics scores_by_class(std::span<const Answer> answers, const Rows& picked) {
  metrics::Metrics all;
  for (const metrics::Metrics& own : metrics::class_metrics(of_classes(answers, picked)))
    all.insert(all.end(), own.begin(), own.end());
  return all;
}

}  // namespace manyview::validation
