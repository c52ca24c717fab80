#include "io/text/annotation.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

struct Tally {
  std::size_t numbers = 0;
  std::size_t words = 0;

  // A spreadsheet turns a few gene names into numbers.
  [[nodiscard]] bool is_text() const { return words > 9 * numbers; }
};

// A row without any number is a categorical feature, and says nothing about the columns.
std::vector<Tally> tally_numeric_rows(const CellGrid& grid, const std::vector<bool>& counted) {
  std::vector<Tally> tallies(grid.cols);
  std::vector<bool> has_number(grid.rows());
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    for (std::size_t column = 0; column < grid.cols; ++column) {
      if (!counted[column] || std::isnan(grid.value(row, column))) continue;
      ++tallies[column].numbers;
      has_number[row] = true;
    }
  }
  for (const auto& [row, column, cell] : grid.all_words()) {
    if (!has_number[row] || grid.reads_as_text(grid.keys[row])) continue;
    Tally& tally = tallies[column];
    ++(is_word(cell) && !is_formatted_number(cell) ? tally.words : tally.numbers);
  }
  return tallies;
}

void warn_of_odd_names(const CellGrid& grid, const Run& run) {
  std::vector<std::string> odd;
  std::size_t numbered = 0;
  for (std::size_t column = 0; column < grid.names.size(); ++column) {
    const std::string& name = grid.names[column];
    if (column == grid.key || name.empty() || grid.unwanted.contains(column)) continue;
    has_digit(name) ? void(++numbered) : odd.push_back(name);
  }
  if (odd.empty() || numbered < 4 * odd.size() || grid.options.label) return;
  tell(run, Severity::warning,
       {.cause = Cause::unlike_samples,
        .text = fmt::format("{}: columns that are named unlike the others are read as samples: {}",
                            grid.file, quoted_list(odd)),
        .remedy = "leave them out if they are no samples",
        .value = odd.size() > 8 ? "" : option_list(odd),
        .view = grid.options.view});
}

}  // namespace

void leave_out_annotation(CellGrid& grid, const Run& run) {
  std::vector<bool> counted(grid.cols);
  for (std::size_t column = 0; column < grid.cols; ++column) {
    counted[column] = column != grid.key && !is_annotation_name(grid.name(column));
  }
  const std::vector<Tally> tallies = tally_numeric_rows(grid, counted);
  // Many columns of text beside a few of numbers are samples, such as genotypes beside a position.
  constexpr std::ptrdiff_t most_texts = 20;
  const std::ptrdiff_t texts = std::ranges::count_if(tallies, &Tally::is_text);
  const bool samples_are_numbers = texts <= std::max(most_texts, std::ssize(tallies) / 2);

  std::vector<std::string> names;
  for (std::size_t column = 0; column < grid.cols; ++column) {
    if (column == grid.key || grid.unwanted.contains(column)) continue;
    if (counted[column] && !(samples_are_numbers && tallies[column].is_text())) continue;
    grid.unwanted.insert(column);
    names.push_back(grid.name(column));
  }
  warn_of_odd_names(grid, run);
  if (names.empty()) return;
  note(run, "{}: leaving out columns that describe the features: {}", grid.file,
       quoted_list(names));
}

}  // namespace manyview::io
