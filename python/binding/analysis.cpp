#include "analysis.hpp"

#include <nanobind/stl/function.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "arrays.hpp"
#include "manyview/explain.hpp"
#include "metrics/outcome_metrics.hpp"
#include "report/report.hpp"

namespace manyview::python {
namespace {

using validation::JobResult;
using validation::Study;
using validation::Task;

// The JSON, the page, and the figures by name.
nb::tuple presented(const std::string& json, const report::Report& report) {
  nb::dict figures;
  for (const auto& [name, svg] : report.figures) figures[name.c_str()] = svg;
  return nb::make_tuple(json, report.html, figures);
}

nb::dict held_out(const Study& study) {
  const std::size_t views = study.view_names.size();
  nb::dict fields = study.task() == Task::classify
                        ? to_numpy(study.predictions, study.classes.size(), views)
                    : study.task() == Task::regress ? to_numpy(study.of_outcome().estimates, views)
                                                    : to_numpy(study.of_outcome().prognoses, views);
  const auto add = [&](const char* name, const auto& value_of) {
    std::vector<decltype(value_of(HeldOut()))> values(study.held_out.size());
    std::ranges::transform(study.held_out, values.begin(), value_of);
    fields[name] = to_numpy(std::move(values), {study.held_out.size()});
  };
  add("row", [](HeldOut place) { return static_cast<std::int64_t>(place.row); });
  add("repeat", [](HeldOut place) { return static_cast<std::int64_t>(place.repeat + 1); });
  add("fold", [](HeldOut place) { return static_cast<std::int64_t>(place.fold + 1); });
  if (const std::span<const FollowUp> outcomes = study.judge->outcomes(); !outcomes.empty()) {
    add("truth", [&](HeldOut place) { return outcomes[place.row].time; });
    add("event", [&](HeldOut place) { return std::int64_t{outcomes[place.row].event}; });
  }
  return fields;
}

template <class Outcomes, class Subject>
Study study_of(const Views& views, const Outcomes& outcomes, const Subject& subject,
               const EvaluationOptions& options, const Run& run, const Labels& groups,
               const validation::FetchJob& fetch) {
  return validation::study(validation::cohort_of(views, outcomes, subject, groups), options, run,
                           validation::Illustrate::yes, fetch);
}

template <class Outcomes, class Options>
JobResult job_of(const Views& views, const Outcomes& outcomes, const Options& model,
                 const EvaluationOptions& options, const Run& run, const Labels& groups,
                 std::size_t job) {
  return validation::run_job(validation::cohort_of(views, outcomes, model, groups), options, run,
                             job);
}

// Given a job's number in place of `fetch`, the same function does that job alone.
template <class Outcomes, class Options, class Model>
void bind_study(nb::module_& m, const char* name) {
  using WithoutGil = nb::call_guard<nb::gil_scoped_release>;
  const auto define = [&](auto function) {
    m.def(name, function, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
          nb::arg().none(), WithoutGil());
  };
  define(&study_of<Outcomes, Options>);
  define(&study_of<Outcomes, Model>);
  m.def(name, &job_of<Outcomes, Options>, WithoutGil());
}

void bind_job_result(nb::module_& m) {
  using State = std::tuple<nb::bytes, std::optional<double>, Labels, std::string>;
  nb::class_<JobResult>(m, "JobResult")
      .def("__getstate__",
           [](const JobResult& self) {
             return State{nb::bytes(self.model.data(), self.model.size()), self.score,
                          self.warnings, self.refusal};
           })
      .def("__setstate__", [](JobResult* self, const State& state) {
        const auto& [model, score, warnings, refusal] = state;
        new (self) JobResult{{model.c_str(), model.size()}, score, warnings, refusal};
      });
}

nb::tuple explained(const std::string& settings, const auto& work) {
  const Explanation explanation = without_gil(work);
  return presented(to_json(explanation), report::report_of(explanation, settings));
}

template <class Kind>
nb::tuple explain_outcomes(const Kind& model, const Views& views, const ExplainOptions& options,
                           const Run& run, const std::string& settings) {
  return explained(settings, [&] { return explain(model, views, options, run); });
}

double concordance(const std::vector<FollowUp>& follow_ups, const std::vector<double>& risks) {
  std::vector<FollowUp> truths;
  std::vector<double> known;
  for (std::size_t row = 0; row < risks.size(); ++row) {
    if (std::isnan(follow_ups.at(row).time) || std::isnan(risks[row])) continue;
    truths.push_back(follow_ups[row]);
    known.push_back(risks[row]);
  }
  return metrics::harrell_concordance(truths, known).value.value_or(NAN);
}

nb::tuple judge_clusterer(const Views& views, const Labels& labels, const ClustererOptions& model,
                          const EvaluationOptions& options, const Run& run,
                          const SampleInfo& samples, const std::string& settings) {
  validation::Illustrations drawn;
  const ClustererEvaluation evaluation = without_gil([&] {
    return validation::repeat_clustering(views, labels, model, options, run, &drawn, samples);
  });
  return presented(to_json(evaluation), report::report_of(evaluation, drawn, settings));
}

nb::tuple explain_classes(const Classifier& classifier, const Views& views, const Labels& labels,
                          const ExplainOptions& options, const Run& run,
                          const std::string& settings) {
  return explained(settings, [&] { return explain(classifier, views, labels, options, run); });
}

nb::tuple explain_clusters(const Clusterer& clusterer, const Views& views,
                           const ExplainOptions& options, const Run& run, const SampleInfo& samples,
                           const std::string& settings) {
  return explained(settings, [&] { return explain(clusterer, views, options, run, samples); });
}

nb::tuple audit_cohort(const Views& views, const Labels& labels, const Labels& batches,
                       const Labels& groups, const Labels& ids, const AuditOptions& options,
                       const Run& run) {
  const AuditInfo info{labels, batches, groups, ids};
  const Audit found = without_gil([&] { return audit(views, info, options, run); });
  nb::dict columns;
  const auto add = [&]<class Cell>(const char* name, Cell SampleAudit::* member) {
    std::vector<std::optional<Cell>> cells;
    for (const SampleAudit& sample : found.samples) {
      cells.emplace_back(sample.*member);
      if constexpr (std::is_same_v<Cell, std::string>) {
        if (cells.back()->empty()) cells.back().reset();
      }
    }
    columns[name] = cells;
  };
  add("mismatch", &SampleAudit::mismatch);
  add("mismatch_view", &SampleAudit::mismatch_view);
  add("belongs_to", &SampleAudit::belongs_to);
  add("outlier", &SampleAudit::outlier);
  add("outlier_view", &SampleAudit::outlier_view);
  add("duplicate_of", &SampleAudit::duplicate_of);
  add("label_doubt", &SampleAudit::label_doubt);
  add("likely_label", &SampleAudit::likely_label);
  return nb::make_tuple(presented(to_json(found), report::report_of(found, views, info)), columns);
}

}  // namespace

void bind_analysis(nb::module_& m) {
  nb::class_<Study>(m, "Study")
      .def_ro("view_names", &Study::view_names)
      .def("held_out", &held_out)
      .def("present", [](const Study& study, const std::string& settings, const Labels& ids) {
        return presented(validation::json_of(study), report::report_of(study, settings, ids));
      });
  bind_job_result(m);
  bind_study<Labels, ClassifierOptions, Classifier>(m, "study_classes");
  bind_study<std::vector<double>, OutcomeOptions, Regressor>(m, "study_values");
  bind_study<std::vector<FollowUp>, OutcomeOptions, SurvivalModel>(m, "study_survival");
  m.def("evaluate_clusterer", &judge_clusterer);
  m.def("explain_clusters", &explain_clusters);
  m.def("explain_outcomes", &explain_outcomes<Regressor>);
  m.def("explain_outcomes", &explain_outcomes<SurvivalModel>);
  m.def("audit", &audit_cohort);
  m.def("concordance", &concordance);
  m.def("explain", &explain_classes);
}

}  // namespace manyview::python
