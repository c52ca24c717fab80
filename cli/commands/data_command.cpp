#include "commands/data_command.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>

#include "arguments/values.hpp"
#include "manyview/output.hpp"

namespace manyview::cli {
namespace {

Option flag_of(const io::ReadOption& option, io::Request& request) {
  const bool names_view = option.kind == io::ReadOption::Kind::flag;
  Option flag{.flags = fmt::format("--{}", option.name),
              .value = names_view ? "VIEW" : fmt::format("[VIEW=]{}", option.value),
              .help = option.help,
              .repeats = true};
  std::ranges::replace(flag.flags, '_', '-');
  flag.set = [&option, &request, names_view](const std::string& text) {
    if (names_view) return option.set(request.tables[text], {});
    const auto [view, value] = split_view(text);
    option.parse(request.tables[view], value);
  };
  return flag;
}

/// The message without its counts, which differ from chunk to chunk.
std::string kind_of(std::string_view message) {
  std::string kind;
  for (const char c : message) {
    const bool starts_word = kind.empty() || kind.back() == ' ' || kind.back() == '(';
    if (!starts_word || (std::isdigit(static_cast<unsigned char>(c)) == 0 && c != '.')) kind += c;
  }
  return kind;
}

}  // namespace

void DataCommand::add_views() {
  add("", {{.flags = "VIEWS",
            .value = "[NAME=]PATH...",
            .help = "Read these tables about the same samples. Each may be text (CSV or TSV), "
                    ".xlsx, .h5ad, .h5mu, a Cell Ranger output, .mat, .npz, .npy or .mtx",
            .set = [this](const std::string& text) { request_.views.push_back(text); },
            .required = true,
            .repeats = true}});
}

void DataCommand::add_labels(const std::string& help) {
  add("Options",
      {{"--labels", "FILE", help, set_text(request_.labels)},
       {"--label-column", "NAME", "Take the labels from this column of the --labels file",
        set_text(request_.label_column)}});
}

void DataCommand::add_task(const Labels& more_tasks) {
  Labels names;
  for (const Task* task : tasks()) names.emplace_back(task->name);
  names.insert(names.end(), more_tasks.begin(), more_tasks.end());
  request_.task = names.front();
  add("Options", {{"--task", "TASK",
                   fmt::format("Choose the task: {} (the default), {} or {}", names.front(),
                               fmt::join(names.begin() + 1, names.end() - 1, ", "), names.back()),
                   set_choice(request_.task, names)}});
  add_event();
}

void DataCommand::add_event() {
  add("Options",
      {{"--event", "FILE[:COLUMN]",
        "For survival, read whether each time ended in the event or was censored",
        set_text(request_.event)},
       {"--event-value", "V",
        "Take this status to mean that the event happened. Words such as 1, yes and dead are "
        "known already",
        set_text(request_.event_value)}});
}

void DataCommand::add_groups(const std::string& purpose, const std::string& heading) {
  add(heading, {{"--groups", "FILE[:COLUMN]",
                 "Read each sample's group, such as its patient, and " + purpose,
                 set_text(request_.groups)}});
}

void DataCommand::add_adjust(const std::string& heading) {
  add(heading, {{"--adjust", "FILE[:COLUMNS]",
                 "Adjust the tests of markers for these covariates, such as age and sex",
                 set_text(request_.adjust)}});
}

void DataCommand::add_batches(const std::string& help, const std::string& heading) {
  add(heading, {{"--batch", "FILE[:COLUMN]", help, set_text(request_.batches)}});
}

void DataCommand::add_output(const std::string& help) {
  add("Options",
      {{"-o,--output", "FILE", help + " (default: standard output)", set_text(output_)}});
  add_verbatim();
}

void DataCommand::add_verbatim() {
  add("Options",
      {{"--verbatim", "",
        "Write text exactly. Without this, a ' goes before any text that a spreadsheet would "
        "run as a formula",
        set_true(verbatim_)}});
}

void DataCommand::add_common_options() {
  for (const io::ReadOption& option : io::read_options()) {
    add("Tables (layouts are detected; VIEW= limits an option to one view, or to a file such as "
        "labels)",
        {flag_of(option, request_)});
  }
  add("Running",
      {{"--threads", "N",
        "Use this many threads. The result is the same with any number (default: every core)",
        set_count(console_.threads, 0)},
       {"--json", "", "Write the result as JSON", set_true(json_)},
       {"-q,--quiet", "", "Print only warnings and errors", set_true(console_.quiet)}});
}

void DataCommand::require_flags_of(const Task& task) const {
  for (const Given& one : given) {
    std::string option = one.flag().substr(2);
    std::ranges::replace(option, '-', '_');
    const Task* other = task.refers(option);
    if (other != nullptr && one.value != one.option.usual)
      refuse("{} is for --task {}; drop it, or choose that task", one.flag(), other->name);
  }
  if (task.refers("event") == nullptr && request_.event.empty()) {
    refuse(
        "--task {} needs each sample's status beside its time; name it with --event FILE[:COLUMN]",
        task.name);
  }
}

void DataCommand::require_no_training(std::string_view why) const {
  for (const Given& one : given) {
    if (one.option.for_training && !model_.empty())
      refuse("{} is for {}; drop one of them", one.flag(), why);
  }
}

std::string DataCommand::settings() const {
  std::string flags;
  for (const Given& one : given) {
    if (one.option.for_training) flags += fmt::format(" {} {}", one.flag(), one.value);
  }
  return !model_.empty() ? "a saved model" : flags.empty() ? "default options" : "with" + flags;
}

void DataCommand::make_folder(const std::string& path, std::string_view flag) {
  std::error_code error;
  std::filesystem::create_directories(to_path(path), error);
  if (error)
    refuse("cannot make the folder {}: {}; give another to {}", path, error.message(), flag);
}

Cohort DataCommand::read() {
  Cohort cohort = io::read_cohort(request_, console_.run());
  if (!console_.quiet) console_.say(describe(cohort));
  return cohort;
}

void DataCommand::read(bool may_split, const std::function<void(const Cohort&)>& use) {
  if (!may_split) return use(read());
  io::read_in_parts(request_, run_of(0, 0, 0), [&](const Cohort& part, bool is_whole) {
    is_split_ = !is_whole;
    if (is_whole && !console_.quiet) console_.say(describe(part));
    use(part);
    rows_done_ += part.size();
  });
  if (is_split_ && !console_.quiet) console_.say(fmt::format("{} samples\n", rows_done_));
}

Run DataCommand::run_of(std::size_t first, std::size_t rows, std::size_t of) {
  Run run = console_.run();
  run.on_message = [=, this, say = run.on_message](Severity severity, std::string_view text) {
    const std::size_t start = rows_done_ + first;
    if (!kinds_said_.insert(kind_of(text)).second && start > 0) return;
    const bool partial = severity == Severity::warning && rows > 0 && (rows < of || is_split_);
    say(severity, partial ? fmt::format("rows {} to {}, and perhaps later ones: {}", start + 1,
                                        start + rows, text)
                          : std::string(text));
  };
  if (is_split_) run.on_progress = {};  // the files show it
  return run;
}

const std::string& DataCommand::claim_output(const std::string& path) {
  std::vector<std::string> inputs = request_.files();
  if (!model_.empty()) inputs.push_back(model_);
  if (std::ranges::any_of(inputs, [&](const auto& input) { return would_overwrite(path, input); }))
    refuse("{} is also an input, and would be lost; write to another path", path);
  if (std::ranges::any_of(outputs_,
                          [&](const auto& other) { return same_destination(path, other); }))
    refuse("two results would both go to {}; give each its own path", path);
  return outputs_.emplace_back(path);
}

void finish(OutputFile& file, std::string_view bytes) {
  file.write(bytes);
  file.commit();
}

void DataCommand::for_each_chunk(const Cohort& cohort, const std::string& stage,
                                 const std::function<void(const Views&, const Run&)>& use) {
  constexpr std::size_t chunk_rows = 16'384;
  const std::size_t samples = cohort.size();
  for (std::size_t first = 0; first < samples; first += chunk_rows) {
    std::vector<std::size_t> rows(std::min(chunk_rows, samples - first));
    std::iota(rows.begin(), rows.end(), first);
    Views chunk = cohort.views();
    for (View& view : chunk) view.values = view.values.select_rows(rows);

    Run run = run_of(first, rows.size(), samples);
    if (run.on_progress) {
      run.on_progress = [&, show = run.on_progress](const Progress& progress) {
        return show({stage, (first + progress.fraction * rows.size()) / samples});
      };
    }
    use(chunk, run);
  }
}

}  // namespace manyview::cli
