#include "outcome/classes/judge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace manyview::outcome {
namespace {

using namespace charts;

constexpr auto class_terms = std::to_array<Term>({
    {"accuracy", "Accuracy", "Samples put in the right class"},
    {"baseline_accuracy", "Baseline accuracy", "Always guessing the commonest class", true,
     Term::Better::neither},
    {"balanced_accuracy", "Balanced accuracy", "Accuracy when every class counts alike"},
    {"macro_f1", "Macro F1", "Recall and precision together, by class"},
    {"auroc", "AUROC", "Ranking of each class; 0.5 is chance", false},
    {"log_loss", "Log loss", "Surprise at the true class; 0 is best", false, Term::Better::lower},
    {"calibration_error", "Calibration error", "Gap between confidence and accuracy", true,
     Term::Better::lower},
    {"set_coverage", "Set coverage", "Prediction sets that hold the true class", true,
     Term::Better::neither},
    {"set_size", "Set size", "Classes in a prediction set; 1 is best", false, Term::Better::lower},
    {"vacuity_auroc", "Vacuity AUROC", "Noisy samples told from clean; 1 is best", false,
     Term::Better::neither},
    {"recall", "Recall"},
    {"precision", "Precision"},
    {"alone_auroc", "AUROC as sole input", {}, false},
});

class ClassJudge final : public Judge {
 public:
  using Judge::Judge;

 private:
  [[nodiscard]] Labels classes() const override { return strata().names; }
  [[nodiscard]] bool wants_drowned_vacuity() const override { return true; }

  [[nodiscard]] metrics::Answer scored(const Prediction& answer, std::size_t row) const {
    const std::span<const float> p = answer.probabilities;
    const auto truth = static_cast<std::size_t>(strata().codes[row]);
    return {truth,
            answer.label.value_or(std::ranges::max_element(p) - p.begin()),
            p,
            static_cast<std::size_t>(std::ranges::count(answer.in_set, 1)),
            answer.in_set[truth] != 0,
            answer.label.has_value()};
  }

  [[nodiscard]] std::vector<metrics::Answer> scored(const Answers& answers,
                                                    const Rows& picked) const {
    std::vector<metrics::Answer> all;
    all.reserve(picked.size());
    for (const std::size_t at : picked)
      all.push_back(scored(answers.predictions[at], answers.marks[at].row));
    return all;
  }

  void grade(const Calibration& /*model*/, const Prediction& answer, Mark& mark) const override {
    const metrics::Answer own = scored(answer, mark.row);
    mark.is_right = own.right();
    mark.value = mark.is_right ? 1 : 0;
    mark.loss = own.log_loss();
  }

  [[nodiscard]] metrics::Metrics scores(const Answers& answers, const Rows& picked) const override {
    metrics::Metrics all = metrics::overall_metrics(scored(answers, picked));
    std::vector<float> clean;
    for (const std::size_t at : picked) clean.push_back(answers.predictions[at].vacuity);
    all.push_back({.name = "vacuity_auroc",
                   .value = metrics::auroc(items_at<float>(answers.drowned_vacuity, picked),
                                           std::move(clean)),
                   .trials = static_cast<double>(picked.size())});
    return all;
  }

  [[nodiscard]] metrics::Metric first_score(std::span<const Mark> marks,
                                            const Rows& picked) const override {
    metrics::Mean right;
    for (const std::size_t at : picked) right.add(marks[at].value);
    return right.as_share("accuracy");
  }

  [[nodiscard]] metrics::Metric fair_score(const Answers& answers,
                                           const Rows& picked) const override {
    return metrics::mean_auroc(scored(answers, picked));
  }

  void add_details(Evaluation& evaluation, const Answers& answers,
                   const std::function<Scorecard(const Measure&)>& score) const override {
    const Scorecard joined = score([&](const Rows& picked) {
      metrics::Metrics all;
      for (const metrics::Metrics& own : metrics::class_metrics(scored(answers, picked)))
        all.insert(all.end(), own.begin(), own.end());
      return all;
    });
    const auto each = std::ssize(joined.scores) / std::ssize(strata().names);
    for (auto first = joined.scores.begin(); const std::string& name : strata().names) {
      evaluation.classes.push_back({name, 0, {first, first + each}});
      first += each;
    }
    std::vector<bool> counted(strata().codes.size());
    for (const Mark& mark : answers.marks) {
      if (!counted[mark.row]) ++evaluation.classes[strata().codes[mark.row]].rows;
      counted[mark.row] = true;
    }
    evaluation.confusion = metrics::confusion(scored(answers, row_range(0, answers.marks.size())));
  }

  void add_truths(Result& table, const Rows& rows) const override {
    table.columns.insert(
        table.columns.begin(),
        {"truth", Result::Categories{strata().names, items_at<int>(strata().codes, rows)}});
  }

  [[nodiscard]] Wording wording() const override {
    return {count_of(strata().names.size(), "class"),
            "classifier",
            "log-odds towards the true class",
            class_terms,
            {"accuracy", "balanced_accuracy", "auroc", "calibration_error"},
            {"accuracy", "balanced_accuracy", "auroc", "set_coverage"},
            "Most often wrong",
            {"Class", "Taken for", "Wrong"},
            "auroc"};
  }

  [[nodiscard]] std::vector<Finding> findings(const Evaluation& evaluation,
                                              const Answers& /*answers*/) const override {
    return class_findings(evaluation);
  }

  [[nodiscard]] std::vector<Card> tables(const Evaluation& evaluation) const override {
    return {class_table(evaluation.classes)};
  }

  [[nodiscard]] std::vector<Card> cards(const Evaluation& evaluation,
                                        const Answers& answers) const override {
    return class_cards(evaluation, scored(answers, row_range(0, answers.marks.size())),
                       answers.drowned_vacuity);
  }

  [[nodiscard]] MarkerGroups marker_groups(const Evaluation& evaluation,
                                           const Answers& answers) const override {
    std::vector<Rows> members(strata().names.size());
    for (const std::size_t row : answers.rows_at(row_range(0, answers.first_repeat)))
      members[strata().codes[row]].push_back(row);
    const Rows shown = shown_classes(evaluation, 12);
    return {shown.size() < members.size() ? "each of the hardest classes" : "each class",
            items_at<std::string>(strata().names, shown), items_at<Rows>(members, shown)};
  }

  [[nodiscard]] std::vector<Cell> mistake(const Mark& mark, const Prediction& answer,
                                          metrics::Mean right) const override {
    const Labels& names = strata().names;
    return {{names[strata().codes[mark.row]]},
            {answer.label ? names[*answer.label] : "no answer"},
            number(fmt::format("{} of {}", right.count - right.sum, right.count))};
  }
};

}  // namespace

std::unique_ptr<Judge> judge_classes(std::shared_ptr<const Target> target) {
  return std::make_unique<ClassJudge>(std::move(target));
}

}  // namespace manyview::outcome
