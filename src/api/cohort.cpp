#include "manyview/cohort.hpp"

#include <cmath>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "dataset/column_checks.hpp"
#include "dataset/columns.hpp"
#include "dataset/levels.hpp"
#include "outcome/outcome.hpp"

namespace manyview {

SampleInfo SampleInfo::select_rows(const Rows& rows) const {
  const auto texts = [&](const Labels& all) { return items_at<std::string>(all, rows); };
  std::vector<Covariate> selected = covariates;
  for (Covariate& covariate : selected) covariate.values = texts(covariate.values);
  return {task,
          texts(labels),
          items_at<double>(values, rows),
          texts(statuses),
          event_value,
          items_at<double>(weights, rows),
          texts(batches),
          texts(groups),
          texts(order),
          texts(ids),
          is_new,
          status_name,
          std::move(selected)};
}

Cohort::Cohort(Views views, SampleInfo info, const Run& run, Sources sources)
    : views_(std::move(views)), info_(std::move(info)), sources_(std::move(sources)) {
  dataset::require_consistent(views_);
  sources_.views.resize(views_.size());
  for (const auto& [count, what] : {std::pair(info_.labels.size(), "labels"),
                                    {info_.values.size(), "outcomes"},
                                    {info_.statuses.size(), "statuses"},
                                    {info_.weights.size(), "sample weights"},
                                    {info_.batches.size(), "batches"},
                                    {info_.groups.size(), "groups"},
                                    {info_.order.size(), "times in the order"},
                                    {info_.ids.size(), "IDs"}}) {
    if (count > 0) dataset::require_one_a_row(count, size(), what);
  }
  for (Covariate& covariate : info_.covariates) {
    dataset::require_one_a_row(covariate.values.size(), size(), "values of a covariate");
    unify_spellings(covariate.values);
  }
  Run keeping = run;
  keeping.on_message = [&](Severity severity, std::string_view text) {
    if (severity == Severity::warning) warnings_.emplace_back(text);
    if (run.on_message) run.on_message(severity, text);
  };
  for (Labels* texts : {&info_.labels, &info_.groups, &info_.batches}) {
    if (const std::string example = unify_spellings(*texts); !example.empty())
      note(run, "names that differ only in case or spacing are one, so {}", example);
  }
  if (!info_.task.empty()) check_outcomes(keeping);
  if (!info_.is_new) check_columns(keeping);
}

// Every message names the file of the outcomes, or that of the statuses if the fault is theirs.
void Cohort::check_outcomes(const Run& run) {
  const outcome::Kind& kind = outcome::kind_of(info_.task);
  if (info_.labels.empty() && (kind.has_classes || info_.values.empty()))
    refuse("no sample has a label; give the outcomes to predict");
  for (const auto& [given, option] :
       {std::pair(!info_.weights.empty(), "weights"), {!info_.statuses.empty(), "event"}}) {
    if (const Task* other = kind.refers(option); given && other != nullptr)
      refuse("only the task '{}' takes the {} of each sample; leave that out", other->name, option);
  }
  const auto in_file = [](const std::string& file, std::string_view text) {
    return file.empty() ? std::string(text) : fmt::format("{}: {}", file, text);
  };
  const auto place = [&](std::size_t row) {
    if (!info_.ids.empty()) return "sample " + shown(id(row));
    return (sources_.labels.empty() ? "sample number " : "row ") + id(row);
  };
  Run naming = run;
  naming.on_message = [&](Severity severity, std::string_view text) {
    run.on_message(severity, in_file(sources_.labels, text));
  };
  try {
    if (!kind.has_classes && info_.values.empty())
      info_.values = dataset::to_numbers(info_.labels, place);
    kind.check(info_, place, naming);
  } catch (const DataError& error) {
    Diagnostic diagnostic = error.diagnostic();
    const bool of_status = diagnostic.cause == Cause::unclear_status;
    diagnostic.text = in_file(of_status ? sources_.statuses : sources_.labels, diagnostic.text);
    throw DataError(diagnostic);
  } catch (const InputError& error) {
    throw InputError(in_file(sources_.labels, error.what()));
  }
}

void Cohort::check_columns(const Run& run) {
  const auto where = [&](std::size_t v) {
    if (!sources_.views[v].file.empty()) return sources_.views[v].file;
    return "view " + (views_[v].name.empty() ? std::to_string(v + 1) : shown(views_[v].name));
  };
  const auto report = [&](std::size_t v, Diagnostic diagnostic) {
    diagnostic.view = views_[v].name;
    if (sources_.views[v].is_transposed)
      diagnostic.value.clear();  // no option leaves out a row of a file
    tell(run, dataset::severity_of(diagnostic), diagnostic);
  };
  std::vector<dataset::Aspect> aspects;
  if (!info_.task.empty()) {
    aspects = outcome::kind_of(info_.task).aspects(info_);
  } else if (!info_.labels.empty()) {
    aspects = {dataset::aspect_of_classes("the labels", info_.labels)};
  }
  dataset::LeakFinder leaks(aspects, views_);
  Labels with_rare;
  for (std::size_t v = 0; v < views_.size(); ++v) {
    const View& view = measurements_[v];
    if (const std::string example = dataset::unify_levels(measurements_[v]); !example.empty())
      note(run, "{}: levels that differ only in case or spacing are one, so {}", where(v), example);
    for (std::size_t j = 0; const Column& kept : dataset::without_rare_levels(view)) {
      if (kept.levels != view.columns[j].levels)
        with_rare.push_back(dataset::column_name(view.columns, j));
      ++j;
    }
    const dataset::ColumnSample sample(view.values);
    const auto [problems, identifiers] = dataset::check_columns(view, sample, where(v));
    for (const Diagnostic& problem : problems) report(v, problem);
    if (!identifiers.empty())
      measurements_[v].values = dataset::without_columns(view.values, identifiers);
    leaks.add_view(sample, identifiers);
  }
  for (const auto& [v, columns, aspect] : leaks.found()) {
    report(v,
           dataset::of_columns(
               views_[v], columns, where(v),
               fmt::format("alone gives {} away, so a model may look better than it is", aspect)));
  }
  if (with_rare.empty()) return;
  note(run, "a model neither learns nor saves a level that fewer than {} samples have, as in {}",
       dataset::least_level_samples, quoted_list(with_rare));
}

}  // namespace manyview
