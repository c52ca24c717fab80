// Evaluation, explanation and the audit, as the JSON and the page that the command line writes.

#include "binding.hpp"

namespace manyview::python {
namespace {

// The JSON, the page, and each figure with its data by name.
nb::tuple presented(const std::string& json, Report report, const std::string& settings) {
  if (!settings.empty()) report.settings = settings;
  nb::dict figures;
  for (auto& [name, svg, data] : to_figures(report))
    figures[name.c_str()] = nb::make_tuple(svg, std::move(data));
  return nb::make_tuple(json, to_html(report), figures);
}

// Also gives the table of held-out answers, and the sample of each.
nb::tuple evaluate_outcomes(const Cohort& cohort,
                            const std::variant<TrainOptions, SupervisedModel*>& model,
                            EvaluationOptions options, const Run& run, const std::string& settings,
                            nb::handle fetch) {
  options.charts = true;
  if (!fetch.is_none()) {
    options.fetch_job = [fetch](std::size_t job, std::size_t jobs) {
      const nb::gil_scoped_acquire gil;
      return std::string(view_of(nb::cast<nb::bytes>(fetch(job, jobs))));
    };
  }
  Evaluation found = without_gil([&] {
    const auto* untrained = std::get_if<TrainOptions>(&model);
    return untrained != nullptr
               ? evaluate(cohort, *untrained, options, run)
               : evaluate(*std::get<SupervisedModel*>(model), cohort, options, run);
  });
  nb::list rows;
  for (const HeldOut& answer : found.held_out) rows.append(answer.row);
  return nb::make_tuple(presented(to_json(found), found.report, settings), std::move(found.table),
                        rows);
}

}  // namespace

void bind_analysis(nb::module_& m) {
  m.def("evaluate", &evaluate_outcomes, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
        nb::arg().none());
  m.def("evaluation_job", [](const Cohort& cohort, const TrainOptions& model,
                             const EvaluationOptions& options, const Run& run, std::size_t job) {
    return to_python(without_gil([&] { return evaluation_job(cohort, model, options, run, job); }));
  });
  m.def("evaluate_clusterer", [](const Cohort& cohort, const ClustererOptions& model,
                                 EvaluationOptions options, const Run& run,
                                 const std::string& settings) {
    options.charts = true;
    const auto found = without_gil([&] { return evaluate_clusterer(cohort, model, options, run); });
    return presented(to_json(found), found.report, settings);
  });
  m.def("explain", [](const Model& model, const Cohort& cohort, const ExplainOptions& options,
                      const Run& run, const std::string& settings) {
    const Explanation found = without_gil([&] { return explain(model, cohort, options, run); });
    return presented(to_json(found), report_of(found), settings);
  });
  m.def("explore",
        [](const Model& model, const Cohort& cohort, const Run& run, const std::string& settings) {
          const Exploration found =
              without_gil([&] { return explore(model, cohort, {.charts = true}, run); });
          return presented(to_json(found), found.report, settings);
        });
  m.def("audit", [](const Cohort& cohort, const AuditOptions& options, const Run& run) {
    const Audit found = without_gil([&] { return audit(cohort, options, run); });
    return nb::make_tuple(presented(to_json(found), report_of(found, cohort), ""),
                          to_result(found, cohort));
  });
}

}  // namespace manyview::python
