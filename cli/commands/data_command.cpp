#include "commands/data_command.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>
#include <set>

#include "arguments/values.hpp"
#include "manyview/output.hpp"
#include "io/source.hpp"
#include "output/describe.hpp"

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

void DataCommand::add_groups(const std::string& purpose) {
  add("Options", {{"--groups", "FILE[:COLUMN]",
                   "Read each sample's group, such as its patient, and " + purpose,
                   set_text(request_.groups)}});
}

void DataCommand::add_batches(const std::string& help) {
  add("Options", {{"--batch", "FILE[:COLUMN]", help, set_text(request_.batches)}});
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

io::Dataset DataCommand::read() {
  io::Dataset dataset = io::read_dataset(request_, console_.run());
  if (!console_.quiet) console_.say(describe(dataset, Style::text));
  return dataset;
}

void DataCommand::protect_inputs(const std::string& path, const std::string& model) const {
  std::vector<std::string> inputs = request_.views;
  inputs.insert(inputs.end(), {request_.labels, request_.event, request_.groups, request_.batches,
                               request_.order, model});
  for (const std::string& input : inputs) {
    if (input.empty()) continue;
    const std::string file = input == model ? model : io::parse_source(input).path;
    std::error_code ignored;
    if (std::filesystem::is_regular_file(path, ignored) &&
        std::filesystem::equivalent(path, file == "-" ? "/dev/stdin" : file, ignored)) {
      refuse("{} is also an input, and would be lost; write to another path", path);
    }
  }
}

void DataCommand::claim_output(const std::string& path, const std::string& model) {
  protect_inputs(path, model);
  if (std::ranges::any_of(outputs_,
                          [&](const auto& other) { return same_destination(path, other); }))
    refuse("two results would both go to {}; give each its own path", path);
  outputs_.push_back(path);
}

void DataCommand::for_each_chunk(
    const io::Dataset& dataset, const std::string& stage,
    const std::function<void(std::size_t, const Views&, const Run&)>& use) {
  constexpr std::size_t chunk_rows = 16'384;
  const std::size_t samples = dataset.samples();
  const Run whole = console_.run();
  std::set<std::string> earlier_kinds;
  for (std::size_t first = 0; first < samples; first += chunk_rows) {
    std::vector<std::size_t> rows(std::min(chunk_rows, samples - first));
    std::iota(rows.begin(), rows.end(), first);
    Views chunk = dataset.views;
    for (View& view : chunk) view.values = view.values.select_rows(rows);

    Run run = whole;
    run.on_progress = [&](const Progress& progress) {
      const double done = first + progress.fraction * rows.size();
      return whole.on_progress({stage, done / samples});
    };
    run.on_message = [&](Severity severity, std::string_view text) {
      if (!earlier_kinds.insert(kind_of(text)).second && first > 0) return;
      const bool partial = severity == Severity::warning && rows.size() < samples;
      whole.on_message(severity, partial ? fmt::format("rows {} to {}, and perhaps later ones: {}",
                                                       first + 1, first + rows.size(), text)
                                         : std::string(text));
    };
    run.on_progress({});
    use(first, chunk, run);
  }
  whole.on_progress({stage, 1});
}

}  // namespace manyview::cli
