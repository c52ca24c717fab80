// Text tables for a saved model, read side by side and a part at a time.
#include <algorithm>

#include "io/cohort_reader.hpp"
#include "io/given_options.hpp"
#include "io/text/keys.hpp"

namespace manyview::io {
namespace {

bool is_only_text(const Request& request) {
  return request.files().size() == request.views.size() &&
         std::ranges::count(request.files(), "-") <= 1 &&
         std::ranges::all_of(request.views, [](const std::string& argument) {
           const Source source = parse_source(argument);
           return source.variable.empty() && reader_of(source.path) == open_delimited;
         });
}

class PartReader {
 public:
  PartReader(const Request& request, const Run& run) : request_(request), run_(run) {
    GivenOptions given(request);
    for (const std::string& argument : request.views) {
      const Source source = parse_source(argument);
      TableOptions options = given.for_view(source.view_name());
      expect_model_columns(options, source.view_name(), request.model);
      if (source.path == "-") leader_ = tables_.size();
      tables_.push_back(open_grid(source.path, options, run));
    }
  }

  void read(const UsePart& use) {
    for (TextPart part; !part.is_last;) {
      part.is_last = fill();
      if (std::ranges::all_of(tables_, [](const auto& one) { return one->grid().rows() == 0; }) &&
          part.first_row > 0)
        return;
      part.grids.clear();
      for (const auto& table : tables_) part.grids.push_back(table->take());
      for (std::size_t v = 0; v < settled_.size(); ++v) {
        part.grids[v].options.transpose = false;
        part.grids[v].options.id_column = settled_[v].id_column ? "" : "none";
      }
      const Cohort cohort = read_cohort(request_, run_, part);
      use(cohort, part.first_row == 0 && part.is_last);
      part.first_row += cohort.size();
      settled_ = cohort.sources().views;
    }
  }

 private:
  // Reads the same samples from each table, or else all that is left. True at the end.
  bool fill() {
    std::size_t cols = 1;
    for (const auto& table : tables_) cols += table->grid().cols;
    GridStream& leader = *tables_[leader_];
    bool goes_on = leader.read(std::clamp<std::size_t>((8 << 20) / cols, 1'024, 65'536), true);
    for (const auto& table : tables_) {
      if (goes_on) table->read(leader.grid().rows(), false);
      goes_on = goes_on && has_samples_in_rows(table->grid()) && is_in_step(table->grid());
    }
    if (goes_on) return false;
    for (const auto& table : tables_) table->read(GridStream::all_rows, false);
    return true;
  }

  [[nodiscard]] bool takes_width(std::size_t width) const {
    return std::ranges::count(request_.model, width, &ViewSchema::width) > 0;
  }

  [[nodiscard]] bool has_samples_in_rows(const CellGrid& grid) const {
    if (grid.was_long || grid.options.transpose.value_or(false)) return false;
    return grid.names.empty() ? takes_width(grid.cols) || takes_width(grid.cols - 1)
                              : model_names_in_header(grid) > 0;
  }

  [[nodiscard]] bool may_have_ids(const CellGrid& grid) const {
    if (grid.options.id_column) return grid.options.id_column != "none";
    return grid.names.empty() ? takes_width(grid.cols - 1)
                              : !grid.options.model_columns.contains(grid.key_name());
  }

  [[nodiscard]] bool is_in_step(const CellGrid& grid) {
    if (grid.rows() != tables_[leader_]->grid().rows()) return false;
    if (!may_have_ids(grid)) return true;
    const auto keyed = [&](const auto& table) { return may_have_ids(table->grid()); };
    const CellGrid& first = (*std::ranges::find_if(tables_, keyed))->grid();
    for (std::size_t row = 0; row < grid.rows(); ++row) {
      if (grid.keys[row] != first.keys[row]) return false;
    }
    return true;
  }

  const Request& request_;
  const Run& run_;
  std::vector<std::unique_ptr<GridStream>> tables_;
  std::size_t leader_ = 0;                // standard input, if it is read, sets the pace
  std::vector<Sources::OfView> settled_;  // the first part decides which tables have IDs
};

}  // namespace

void read_in_parts(const Request& request, const Run& run, const UsePart& use) {
  if (request.model.empty() || request.views.empty() || !is_only_text(request))
    return use(read_cohort(request, run), true);
  PartReader(request, run).read(use);
}

}  // namespace manyview::io
