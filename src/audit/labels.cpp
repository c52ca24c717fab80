#include <algorithm>

#include "audit/cohort.hpp"
#include "base/messages.hpp"
#include "base/without_messages.hpp"
#include "classify/train.hpp"

namespace manyview::auditing {

// A wrong label is taken to be any other class alike. With q for the probability of the given one,
// the odds that it is wrong are then (1 − q) / ((K − 1) q) times the prior odds.
void check_labels(const Views& views, const ProjectedCohort& cohort, Audit& audit) {
  // The models learnt from the wrong labels too, and so are less sure than they could be.
  constexpr double sharpening = 1.5;
  const Labels& labels = cohort.info.labels;
  const Run quiet = without_messages(cohort.run);
  classify::HeldOutProbabilities held_out;
  try {
    held_out = classify::predict_held_out(
        classify::pose_problem(views, labels, cohort.info.groups, {.seed = cohort.seed}, quiet),
        quiet);
  } catch (const InputError& error) {
    audit.unchecked.push_back(fmt::format("Wrong labels: {}.", error.what()));
    return;
  }
  const auto& [classes, rows, probabilities] = held_out;
  if (rows.empty()) {
    audit.unchecked.emplace_back(
        "Wrong labels: the views do not predict them clearly better than chance.");
    return;
  }
  std::vector<double> log_odds;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    double given = 1e-12, others = 1e-12;
    for (std::size_t k = 0; k < classes.size(); ++k)
      (classes[k] == labels[rows[i]] ? given : others) += std::pow(probabilities[i][k], sharpening);
    SampleAudit& sample = audit.samples[rows[i]];
    log_odds.push_back(std::log(others / given / static_cast<double>(classes.size() - 1) *
                                (1 - 0.8 * sample.mismatch)));
    sample.likely_label =
        classes[std::ranges::max_element(probabilities.row(i)) - probabilities.row(i).begin()];
  }
  const double prior = logit(fit_prevalence(log_odds));
  for (std::size_t i = 0; i < rows.size(); ++i)
    audit.samples[rows[i]].label_doubt = logistic(prior + log_odds[i]);
}

}  // namespace manyview::auditing
