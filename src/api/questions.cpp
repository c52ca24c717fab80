// Evaluation and explanation.

#include "attribution/cluster_markers.hpp"
#include "attribution/explain.hpp"
#include "base/messages.hpp"
#include "base/names.hpp"
#include "report/report.hpp"

namespace manyview {
namespace {

Evaluation with_report(validation::Study study, const Cohort& cohort) {
  study.evaluation.report = report::report_of(study, cohort.info().ids);
  return std::move(study.evaluation);
}

}  // namespace

Evaluation evaluate(const Cohort& cohort, const TrainOptions& model,
                    const EvaluationOptions& options, const Run& run) {
  return with_report(validation::study(cohort, model, nullptr, options, run), cohort);
}

Evaluation evaluate(const SupervisedModel& model, const Cohort& cohort,
                    const EvaluationOptions& options, const Run& run) {
  if (cohort.info().task.empty()) {
    SampleInfo info = cohort.info();
    info.task = model.task().name;
    return evaluate(model, {cohort.views(), info, run, cohort.sources()}, options, run);
  }
  const SupervisedModel of_task(model, cohort.info().task);
  return with_report(validation::study(cohort, {}, of_task.fit<supervised::Model>(), options, run),
                     cohort);
}

std::string evaluation_job(const Cohort& cohort, const TrainOptions& model,
                           const EvaluationOptions& options, const Run& run, std::size_t job) {
  return validation::run_job(cohort, model, options, run, job);
}

ClustererEvaluation evaluate_clusterer(const Cohort& cohort, const ClustererOptions& model,
                                       const EvaluationOptions& options, const Run& run) {
  validation::Illustrations drawn;
  ClustererEvaluation evaluation =
      validation::repeat_clustering(cohort, model, options, run, drawn);
  report::name_scores(evaluation);
  evaluation.report = report::report_of(evaluation, drawn, options.charts);
  return evaluation;
}

Explanation explain(const Model& model, const Cohort& cohort, const ExplainOptions& options,
                    const Run& run) {
  const auto* predictor = model.fit<supervised::Model>();
  const auto* clusterer = model.fit<cluster::Model>();
  if (predictor == nullptr && clusterer == nullptr) {
    model.refuse_kind("classes or clusters to explain; 'inspect' says what it found in each view");
  }
  const SampleInfo& info = cohort.info();
  const bool has_outcomes = !info.labels.empty() || !info.values.empty();
  if (predictor == nullptr && has_outcomes && info.task.empty())
    refuse("a clusterer is explained by its own answers; give no labels");
  if (!info.covariates.empty() && (predictor == nullptr || !has_outcomes || options.row))
    refuse("covariates adjust the tests of a cohort's outcomes; give those too, or no covariate");
  const bool has_classes = predictor != nullptr && predictor->kind->has_classes;
  if (predictor != nullptr && has_outcomes && !has_classes && info.task.empty()) {
    SampleInfo with_task = info;
    with_task.task = predictor->kind->name;
    return explain(model, {cohort.views(), with_task, run, cohort.sources()}, options, run);
  }
  if (info.task.empty() && !info.batches.empty() && clusterer == nullptr)
    refuse("batches are for a clusterer, and this model is none; give no batch");
  Labels labels = has_classes ? info.labels : Labels();
  if (has_classes) respell(labels, predictor->calibration->classes());
  if (options.row >= cohort.size())
    refuse("there is no row {} among {}; count from 0", *options.row, cohort.size());
  std::optional<attribution::Associations> tests;
  if (predictor != nullptr && has_outcomes && !options.row) {
    SampleInfo known = info;
    known.labels = labels;
    const fusion::Ensemble& ensemble = predictor->ensemble;
    tests.emplace(ensemble.schema, ensemble.match(cohort.views(), without_messages(run)),
                  *predictor->kind, known, run);
    if (!tests->has_contrast()) tests.reset();
  }
  if (predictor != nullptr && !tests && !options.row) {
    note(run,
         "without outcomes that differ no column is tested, so these describe the model and are no "
         "markers");
  }
  Explanation explanation = clusterer != nullptr
                                ? attribution::explain(*clusterer, cohort, options, run)
                                : attribution::explain(*predictor, cohort.views(), labels, options,
                                                       run, tests ? &*tests : nullptr);
  if (explanation.classes.empty()) {
    refuse("there is nothing to explain; give a sample that has one of the model's views{}",
           labels.empty() ? "" : ", and one of its classes or no label");
  }
  if (tests && explanation.overall.columns.empty())
    note(run, "no column passes a false discovery rate of {}", options.fdr);
  return explanation;
}

}  // namespace manyview
