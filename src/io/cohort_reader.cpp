#include "io/cohort_reader.hpp"

#include <algorithm>
#include <filesystem>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "dataset/ids.hpp"
#include "dataset/join.hpp"
#include "dataset/totals.hpp"
#include "io/given_options.hpp"
#include "io/text/cells.hpp"
#include "io/text/features.hpp"
#include "io/text/id_resolver.hpp"
#include "io/text/label_column.hpp"
#include "manyview/path.hpp"

namespace manyview::io {
namespace {

/// A view, the labels or the groups, before rows are matched.
struct Input {
  Source source{};
  std::string file{};
  Table table{};  // of labels or groups, only the name and the IDs
  Labels labels{};
  std::optional<std::size_t> grid{};  // a position in the list of grids
  TableOptions options{};

  [[nodiscard]] const std::string& name() const { return table.name; }
  [[nodiscard]] bool is_covariate() const { return name() == "adjust" || name() == "covariates"; }
};

bool same_file(const Input& one, const Input& other) {
  std::error_code ignored;
  return std::filesystem::equivalent(to_path(one.source.path), to_path(other.source.path), ignored);
}

/// And the same sheet or frame within it.
bool same_table(const Input& one, const Input& other) {
  return same_file(one, other) &&
         one.file.substr(one.source.path.size()) == other.file.substr(other.source.path.size());
}

/// anndata names unnamed cells "0", "1" and so on.
bool has_default_names(const Input& input) {
  std::size_t row = 0;
  return !input.grid && !input.table.ids.empty() &&
         std::ranges::all_of(input.table.ids,
                             [&](const std::string& id) { return id == std::to_string(row++); });
}

class CohortReader {
 public:
  CohortReader(const Request& request, const Run& run, TextPart& part)
      : request_(request), run_(run), context_{request.model, run}, part_(part) {}

  Cohort read() {
    if (request_.views.empty()) refuse("no view was given; name at least one file");
    for (const std::string& argument : request_.views) add_views(parse_source(argument));
    require_view_names();
    const std::size_t view_grids = grids_.size();
    add_labels();
    if (!request_.event.empty()) add_column("event", parse_source(request_.event));
    if (!request_.groups.empty()) add_column("groups", parse_source(request_.groups));
    if (!request_.batches.empty()) add_column("batch", parse_source(request_.batches));
    if (!request_.order.empty()) add_column("order", parse_source(request_.order));
    if (!request_.adjust.empty()) add_covariates("adjust", parse_source(request_.adjust));
    if (!request_.covariates.empty())
      add_covariates("covariates", parse_source(request_.covariates));
    options_.require_used(grids_);

    resolve_ids(table_set(view_grids), request_.model, context_.run);
    list_covariates();
    for (Input& column : columns_) finish_column(column);
    drop_sheets_of_labels();
    for (Input& view : views_) finish_view(view);
    refuse_files_of_one_sample();
    drop_default_names();
    apply_id_patterns();
    return assemble();
  }

 private:
  const DataFile& open(const Source& source) {
    std::unique_ptr<DataFile>& file = files_[source.path];
    if (!file) file = reader_of(source.path)(source.path, context_);
    return *file;
  }

  void claim_stdin(const Source& source) {
    if (source.path == "-" && std::exchange(stdin_used_, true)) {
      refuse("standard input can be read only once; save the other table as a file");
    }
  }

  std::optional<std::size_t> keep(std::optional<CellGrid> cells) {
    if (!cells) return {};
    grids_.push_back(std::move(*cells));
    return grids_.size() - 1;
  }

  void add_views(const Source& source) {
    claim_stdin(source);
    const auto options_of = [&](const std::string& name) { return options_.for_view(name); };
    std::vector<FileView> views;
    if (part_.grids.empty()) {
      views = open(source).views(source, options_of);
    } else {
      CellGrid& cells = part_.grids[views_.size()];
      views.push_back({cells.file, {.name = source.view_name()}, std::move(cells)});
    }
    const auto is_known = [&](const FileView& view) {
      return std::ranges::count(request_.model, view.table.name, &ViewSchema::name) > 0;
    };
    const bool has_all = !request_.model.empty() &&
                         std::ranges::count_if(views, is_known) == std::ssize(request_.model);
    for (FileView& view : views) {
      const TableOptions options = options_of(view.table.name);
      if (has_all && !is_known(view)) {
        note(run_, "{} is none of the model's views, and is left out", view.where);
        continue;
      }
      if (!view.cells) apply_options(view.table, options, view.where, options_.matched);
      views_.push_back(
          {source, view.where, std::move(view.table), {}, keep(std::move(view.cells)), options});
    }
  }

  void require_view_names() const {
    if (views_.size() > limits::views) {
      refuse("{} views are past the limit of {}; merge some", views_.size(), limits::views);
    }
    for (const Input& view : views_) {
      const Input& first = *std::ranges::find(views_, view.name(), &Input::name);
      if (!is_utf8(view.name())) refuse("the name of {} is not UTF-8; use NAME=PATH", view.file);
      if (&first == &view) continue;
      throw Mismatch({.text = fmt::format("{} and {} are both named {}", first.file, view.file,
                                          shown(view.name())),
                      .remedy = "name one as NAME=" + view.source.path});
    }
  }

  void add_labels() {
    if (!request_.labels.empty()) {
      Source source = parse_source(request_.labels);
      if (!request_.label_column.empty()) {
        source.sheet = std::exchange(source.variable, request_.label_column);
      }
      return add_column("labels", source);
    }
    if (!request_.label_column.empty()) {
      throw DataError({Cause::label_column_without_labels,
                       "a column of labels is named, but not its file", "name both"});
    }
    const bool needed = !request_.task.empty();
    if (!needed && (!request_.finds_labels || !part_.grids.empty())) return;
    for (Input& view : views_) {
      const std::size_t candidates = open(view.source).label_candidates();
      if (candidates == 0 || (candidates > 1 && !needed)) continue;
      return add_column("labels", {.path = view.source.path});
    }
    if (needed) throw DataError({Cause::no_labels, "the labels are not given", "name their file"});
  }

  void add_column(const std::string& name, const Source& source) {
    claim_stdin(source);
    const TableOptions options = options_.for_column(name, source.stem());
    FileLabels read = open(source).labels(source, options);
    mark_missing(read.labels, options, read.where, run_);
    columns_.push_back({source,
                        read.where,
                        {.name = name, .ids = std::move(read.ids)},
                        std::move(read.labels),
                        keep(std::move(read.cells)),
                        options});
    if (read.column) columns_.back().source.variable = *read.column;
  }

  void add_covariates(const std::string& option, Source source) {
    for (const std::string& name : split_list(source.variable)) {
      source.variable = name;
      add_column(option, source);
    }
  }

  // A table of covariates that names no column gives them all.
  void list_covariates() {
    if (columns_.empty() || !columns_.back().is_covariate() || !columns_.back().grid ||
        !columns_.back().source.variable.empty())
      return;
    Input table = std::move(columns_.back());
    columns_.pop_back();
    for (const std::size_t column : value_columns(grids_[*table.grid])) {
      table.source.variable = grids_[*table.grid].name(column);
      columns_.push_back(table);
    }
  }

  [[nodiscard]] TableSet table_set(std::size_t view_grids) {
    TableSet tables{grids_, view_grids, {grids_.begin(), grids_.end()}};
    for (const auto* inputs : {&views_, &columns_}) {
      for (const Input& input : *inputs) {
        if (grids_.empty() || input.table.ids.empty()) continue;
        tables.keys.emplace_back(input.table.ids, input.options);
      }
    }
    return tables;
  }

  void apply_id_patterns() {
    std::map<std::string, bool> matches;
    for (auto* inputs : {&views_, &columns_}) {
      for (Input& input : *inputs) {
        if (!input.options.id_pattern) continue;
        matches[*input.options.id_pattern] |=
            cut_ids(input.table.ids, input.options, input.file, context_.run);
      }
    }
    for (const auto& [pattern, matched] : matches) {
      if (matched) continue;
      const std::vector<std::string>& ids = views_[0].table.ids;
      refuse("the pattern {} matches no ID, and {} has {}; correct it, or check the table's layout",
             shown(pattern), views_[0].file, ids.empty() ? "none" : quoted_list(ids, 2));
    }
  }

  void finish_column(Input& input) {
    if (!input.grid) return;
    const CellGrid& grid = grids_[*input.grid];
    const std::size_t column = find_label_column(grid, input.source.variable);
    input.labels = column_labels(grid, column, run_);
    if (input.is_covariate() || (input.name() == "labels" && !request_.task.empty() &&
                                 !task_named(request_.task).has_classes)) {
      for (std::string& label : input.labels) {
        if (const auto number = parse_number(label, grid.decimal))
          label = fmt::format("{}", *number);
      }
    }
    input.table.ids = grid.ids();
    input.source.variable = grid.name(column);
  }

  // A workbook gives all its sheets as views, and one of them may hold nothing but the labels.
  void drop_sheets_of_labels() {
    if (views_.size() == 1) return;
    std::erase_if(views_, [&](const Input& view) {
      if (!view.grid || !view.source.variable.empty() || view.file == view.source.path)
        return false;
      Names used;
      for (const Input& column : columns_) {
        if (same_table(column, view)) used.insert(column.source.variable);
      }
      const CellGrid& grid = grids_[*view.grid];
      return !used.empty() && used.size() + (grid.has_ids ? 1 : 0) >= grid.cols;
    });
  }

  // Tools that quantify reads write such files, with the same features in the rows of each.
  void refuse_files_of_one_sample() const {
    const Table& first = views_.front().table;
    Labels names;
    for (const Input& view : views_) {
      if (!view.grid || view.table.ids.empty() || view.table.ids != first.ids ||
          !std::ranges::equal(view.table.columns, first.columns, {}, &Column::name, &Column::name))
        return;
      names.push_back(view.name());
    }
    const bool are_labelled =
        !columns_.empty() &&
        2 * dataset::count_shared_ids(names, columns_[0].table.ids) > names.size();
    if (names.size() < 3 || !(are_labelled || is_accession(first.ids.back()) ||
                              names_features(grids_[*views_[0].grid].key_name())))
      return;
    refuse(
        "{} and {} more files each seem to hold one sample, with features such as {} in its rows; "
        "merge them into one table, with a column for each sample",
        views_[0].file, names.size() - 1, shown(first.ids.back()));
  }

  // Default names are IDs only while every other table's IDs were plainly taken from them, or
  // one file holds all tables and has joined them itself.
  void drop_default_names() {
    std::vector<Input*> inputs;
    for (auto* list : {&views_, &columns_}) {
      for (Input& input : *list) inputs.push_back(&input);
    }
    std::vector<Input*> unnamed;
    std::ranges::copy_if(inputs, std::back_inserter(unnamed),
                         [](const Input* input) { return has_default_names(*input); });
    if (unnamed.empty()) return;
    const Input& least = **std::ranges::min_element(
        unnamed, {}, [](const Input* input) { return input->table.ids.size(); });
    const Names numbers(least.table.ids.begin(), least.table.ids.end());
    const auto is_within = [&](const Input* input) {
      return std::ranges::all_of(input->table.ids, [&](const std::string& id) {
        return id.empty() || numbers.contains(id);
      });
    };
    const auto is_beside = [&](const Input* input) { return same_file(*input, least); };
    if (std::ranges::all_of(inputs, is_within) || std::ranges::all_of(inputs, is_beside)) return;
    warn(run_, "{} only numbers its cells, so its rows are matched by position", least.file);
    for (Input* input : unnamed) input->table.ids.clear();
  }

  void finish_view(Input& input) {
    if (!input.grid) return;
    // A table that also gives the labels must not give them away as a feature.
    Names left_out;
    for (const Input& column : columns_) {
      if (!same_file(column, input) || column.name() == "adjust") continue;
      for (std::size_t j = 0; j < grids_[*input.grid].cols; ++j) {
        const std::string name = grids_[*input.grid].name(j), &used = column.source.variable;
        // A MuData's own obs has a modality's "time" as "rna:time".
        if (name != used && !name.ends_with(":" + used) && !used.ends_with(":" + name)) continue;
        left_out.insert(name);
        note(run_, "{}: column {} gives the {}, and is not a feature", input.file, shown(name),
             column.name());
      }
    }
    input.table =
        to_table(grids_[*input.grid], input.name(), request_.model, left_out, context_.run);
    if (part_.is_last) dataset::drop_totals(input.table, input.file, run_);
  }

  [[nodiscard]] dataset::JoinPart part_of(const Input& input, std::size_t rows) const {
    dataset::JoinPart part{input.file, rows, input.table.ids};
    if (input.grid) {
      const CellGrid& grid = grids_[*input.grid];
      part.empty_rows = grid.empty_rows;
      part.position = [&grid](std::size_t row) { return grid.position(row); };
    }
    return part;
  }

  [[nodiscard]] Sources::OfView source_of(const Input& view) const {
    const CellGrid* grid = view.grid ? &grids_[*view.grid] : nullptr;
    Sources::OfView source{
        view.file, {}, grid != nullptr ? grid->transposed : view.options.transpose.value_or(false)};
    source.reading.missing.assign(view.options.missing.begin(), view.options.missing.end());
    if (const auto& names = view.options.long_columns; names && grid != nullptr && grid->was_long)
      source.reading.long_columns = {names->sample, names->feature, names->value};
    if (!view.table.ids.empty())
      source.id_column = grid == nullptr || grid->names.empty() ? "" : grid->names[grid->key];
    return source;
  }

  Cohort assemble() {
    std::vector<dataset::JoinPart> parts;
    parts.reserve(views_.size() + columns_.size());
    for (const Input& view : views_) parts.push_back(part_of(view, view.table.values.rows()));
    for (const Input& column : columns_) {
      parts.push_back(part_of(column, column.labels.size()));
      parts.back().labels = column.labels;
    }
    dataset::Join join = dataset::join_rows(
        parts, {views_.size(), request_.model.empty() && !request_.views_may_be_apart},
        context_.run);

    Views views;
    Sources sources;
    SampleInfo info{.task = request_.task,
                    .event_value = request_.event_value,
                    .ids = std::move(join.ids),
                    .is_new = !request_.model.empty()};
    const bool numbers_rows = info.ids.empty() && part_.first_row > 0;
    for (std::size_t row = 0; numbers_rows && row < parts[0].rows; ++row)
      info.ids.push_back(std::to_string(part_.first_row + row + 1));
    std::size_t part = 0;
    for (const Input& view : views_) {
      views.push_back(join.select(part++, view.table));
      sources.views.push_back(source_of(view));
    }
    const std::map<std::string, Labels*> places = {{"labels", &info.labels},
                                                   {"event", &info.statuses},
                                                   {"groups", &info.groups},
                                                   {"batch", &info.batches},
                                                   {"order", &info.order}};
    for (Input& column : columns_) {
      if (column.is_covariate()) {
        info.covariates.push_back(
            {column.source.variable.empty() ? column.file : column.source.variable,
             join.select(part++, std::move(column.labels))});
        continue;
      }
      *places.at(column.name()) = join.select(part++, std::move(column.labels));
      if (column.name() == "labels") sources.labels = column.file;
      if (column.name() != "event") continue;
      sources.statuses = column.file;
      info.status_name = column.source.variable;
    }
    return {std::move(views), std::move(info), run_, std::move(sources)};
  }

  const Request& request_;
  const Run& run_;
  ReadContext context_;
  TextPart& part_;
  std::vector<Input> views_;
  std::vector<Input> columns_;  // the labels first
  std::vector<CellGrid> grids_;
  std::map<std::string, std::unique_ptr<DataFile>> files_;
  GivenOptions options_{request_};
  bool stdin_used_ = false;
};

}  // namespace

std::vector<std::string> Request::files() const {
  std::vector<std::string> paths = views;
  paths.insert(paths.end(), {labels, event, groups, batches, order, adjust, covariates});
  std::erase(paths, "");
  for (std::string& path : paths) path = parse_source(path).path;
  return paths;
}

Cohort read_cohort(const Request& request, const Run& run) {
  TextPart whole{.grids = {}, .is_last = true};
  return read_cohort(request, run, whole);
}

Cohort read_cohort(const Request& request, const Run& run, TextPart& part) {
  // A file that serves as several tables would say the same of itself each time.
  Names said;
  Run once = run;
  once.on_message = [&](Severity severity, std::string_view text) {
    if (run.on_message && said.emplace(text).second) run.on_message(severity, text);
  };
  return CohortReader(request, once, part).read();
}

}  // namespace manyview::io
