#include "manyview/cohort.hpp"

#include <cmath>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "dataset/column_checks.hpp"
#include "dataset/columns.hpp"
#include "dataset/levels.hpp"
#include "outcome/outcome.hpp"

namespace manyview {

SampleInfo SampleInfo::select_rows(const Rows& rows) const {
  const auto texts = [&](const Labels& all) { return items_at<std::string>(all, rows); };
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
          is_new};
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
  if (!info_.task.empty()) check_outcomes(run);
  if (!info_.is_new && run.on_message) check_columns(run);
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
    if (run.on_message) run.on_message(severity, in_file(sources_.labels, text));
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

void Cohort::check_columns(const Run& run) const {
  Labels outcomes = info_.labels;
  for (std::size_t row = outcomes.size(); row < info_.values.size(); ++row)
    outcomes.push_back(std::isnan(info_.values[row]) ? "" : fmt::format("{}", info_.values[row]));
  Labels with_rare;
  for (std::size_t v = 0; v < views_.size(); ++v) {
    const View& view = views_[v];
    for (std::size_t j = 0; const Column& kept : dataset::without_rare_levels(view)) {
      if (kept.levels != view.columns[j].levels)
        with_rare.push_back(dataset::column_name(view.columns, j));
      ++j;
    }
    std::string where = sources_.views[v].file;
    if (where.empty())
      where = "view " + (view.name.empty() ? std::to_string(v + 1) : shown(view.name));
    for (Diagnostic& diagnostic : dataset::check_columns(view, outcomes, where)) {
      diagnostic.view = view.name;
      if (sources_.views[v].is_transposed)
        diagnostic.value.clear();  // no option leaves out a row of a file
      tell(run, dataset::severity_of(diagnostic), diagnostic);
    }
  }
  if (with_rare.empty()) return;
  note(run, "a model neither learns nor saves a level that fewer than {} samples have, as in {}",
       dataset::least_level_samples, quoted_list(with_rare));
}

}  // namespace manyview
