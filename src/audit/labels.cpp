
#include "audit/cohort.hpp"
#include "base/messages.hpp"
#include "supervised/train.hpp"

namespace manyview::auditing {

// A wrong label is taken to be any other class alike. With q for the probability of the given one,
// the odds that it is wrong are then (1 − q) / ((K − 1) q) times the prior odds.
void check_labels(const Views& views, const ProjectedCohort& cohort, Audit& audit) {
  // The models learnt from the wrong labels too, and so are less sure than they could be.
  constexpr double sharpening = 1.5;
  const Labels& labels = cohort.info.labels;
  const Run quiet = without_messages(cohort.run);
  outcome::HeldOutAnswers held_out;
  try {
    const SampleInfo info{.task = "classify", .labels = labels, .groups = cohort.info.groups};
    held_out =
        supervised::Training(views, info, {.seed = cohort.seed}, quiet).answer_all_rows(quiet);
  } catch (const InputError& error) {
    audit.unchecked.push_back(fmt::format("Wrong labels: {}.", error.what()));
    return;
  }
  const Rows& rows = held_out.rows;
  const Labels& classes = held_out.predictions.classes();
  if (rows.empty()) {
    audit.unchecked.emplace_back(
        "Wrong labels: the views do not predict them clearly better than chance.");
    return;
  }
  std::vector<double> log_odds;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Prediction answer = held_out.predictions[i];
    double given = 1e-12, others = 1e-12;
    for (std::size_t k = 0; k < classes.size(); ++k)
      (classes[k] == labels[rows[i]] ? given : others) +=
          std::pow(answer.probabilities[k], sharpening);
    SampleAudit& sample = audit.samples[rows[i]];
    log_odds.push_back(std::log(others / given / static_cast<double>(classes.size() - 1) *
                                (1 - 0.8 * sample.mismatch)));
    sample.likely_label = classes[*answer.label];
  }
  const double prior = logit(fit_prevalence(log_odds));
  for (std::size_t i = 0; i < rows.size(); ++i)
    audit.samples[rows[i]].label_doubt = logistic(prior + log_odds[i]);
}

}  // namespace manyview::auditing
