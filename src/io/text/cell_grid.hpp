#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/messages.hpp"
#include "io/selection.hpp"
#include "io/table_options.hpp"
#include "io/text/float_buffer.hpp"
#include "io/text/texts.hpp"
#include "manyview/run.hpp"

namespace manyview::io {

/// The cells of a table file. Whether it has IDs, and which way it lies, depends on the other
/// tables, so one column, the key, is held as text until that is resolved.
struct CellGrid {
  struct Word {
    std::size_t row;
    std::size_t column;
    std::string_view text;
  };

  std::string file{};
  TableOptions options{};
  char decimal = '.';
  std::size_t cols = 0;
  std::vector<std::string> names{};  ///< One for each column, or none.
  std::size_t key = 0;
  Texts keys{};                           ///< One for each row.
  FloatBuffer values{};                   ///< Row after row; NaN where there is no number.
  Texts words{};                          ///< The cells that are neither numbers nor missing,
  std::vector<std::size_t> word_cells{};  ///< and their positions in `values`.
  std::vector<std::size_t> lines{};       ///< Of each row, or of each column once transposed.
  std::vector<std::size_t> empty_rows{};  ///< Those with nothing but separators, ascending.
  std::vector<std::size_t> positions{};   ///< Of each column in the file, when some were not read.
  std::set<std::size_t> unwanted{};       ///< Columns that may hold the IDs, but give no values.
  Names matched{};                        ///< The user's names and globs that met a column.
  MissingCodes missing{};
  CellTally marked{};  ///< The cells that are read as missing by a rule that deserves a note.
  bool was_long = false;
  bool transposed = false;
  bool has_ids = false;

  [[nodiscard]] std::size_t rows() const { return keys.size(); }
  [[nodiscard]] float value(std::size_t row, std::size_t column) const {
    return values[row * cols + column];
  }
  [[nodiscard]] Word word(std::size_t index) const {
    return {word_cells[index] / cols, word_cells[index] % cols, words[index]};
  }
  [[nodiscard]] auto all_words() const {
    return std::views::iota(std::size_t{0}, words.size()) |
           std::views::transform([this](std::size_t index) { return word(index); });
  }

  /// A column's header, or "column3" for the third when there is none.
  [[nodiscard]] std::string name(std::size_t column) const;
  [[nodiscard]] std::optional<std::size_t> find_header(std::string_view wanted) const;
  [[nodiscard]] std::optional<std::size_t> find(std::string_view name_or_position) const;

  [[nodiscard]] std::size_t file_column(std::size_t column) const {
    return positions.empty() ? column : positions[column];
  }

  /// The header of the keys, or nothing.
  [[nodiscard]] std::string_view key_name() const {
    return names.empty() ? std::string_view() : names[key];
  }

  /// For the first columns that are mostly words, those of each row, with "" for its other cells.
  [[nodiscard]] std::map<std::size_t, std::vector<std::string>> text_columns() const;

  /// "genes.csv line 7, column 'g5'", for a message.
  [[nodiscard]] std::string place(std::size_t row, std::size_t column) const;

  /// "line 7", for a message about a whole sample.
  [[nodiscard]] std::string position(std::size_t row) const;

  /// The keys if they are IDs, and otherwise none.
  [[nodiscard]] std::vector<std::string> ids() const;

  [[nodiscard]] bool reads_as_text(std::string_view name) const;
  void store(std::size_t row, std::size_t column, std::string_view cell, bool as_text);

  /// Makes the key an ordinary column.
  void store_keys();
};

[[nodiscard]] CellGrid read_grid(const std::string& path, const TableOptions& options,
                                 const Run& run);

/// A table file whose layout is known, and whose rows are read on demand.
class GridStream {
 public:
  static constexpr std::size_t all_rows = SIZE_MAX;
  virtual ~GridStream() = default;

  /// Reads until the grid has `rows`, or has some and `may_pause` where a pipe would have it wait.
  /// False at the end of the file. A long table is read whole.
  virtual bool read(std::size_t rows, bool may_pause) = 0;
  [[nodiscard]] virtual const CellGrid& grid() const = 0;
  /// Gives the grid away, and starts an empty one.
  [[nodiscard]] virtual CellGrid take() = 0;
};

[[nodiscard]] std::unique_ptr<GridStream> open_grid(const std::string& path,
                                                    const TableOptions& options, const Run& run);

/// Replaces `cells` by those of the next row, and returns false when there is none.
using NextRow = std::function<bool(std::vector<std::string>& cells)>;

/// The same for a file that comes as rows of cells, such as a sheet. Its rows count as lines, so
/// give the empty ones too, and give every row the same number of cells.
[[nodiscard]] CellGrid read_grid(const std::string& name, const NextRow& next_row,
                                 TableOptions options, const Run& run);

/// Swaps rows and columns: the header gives the IDs, and the keys, if they are names, the header.
/// Unwanted columns go.
[[nodiscard]] CellGrid transpose(CellGrid grid, bool keys_are_names);

}  // namespace manyview::io
