#include <algorithm>
#include <memory>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "io/formats/xlsx/workbook.hpp"

namespace manyview::io::xlsx {
namespace {

// Excel's own limits.
constexpr std::size_t last_row = 1'048'576;
constexpr std::size_t last_column = 16'384;

/// A cell's row and column, from 1.
struct Place {
  std::size_t row = 0;
  std::size_t column = 0;

  auto operator<=>(const Place&) const = default;

  [[nodiscard]] bool is_valid() const {
    return row >= 1 && row <= last_row && column >= 1 && column <= last_column;
  }

  [[nodiscard]] std::string name() const {
    std::string letters;
    for (std::size_t rest = column; rest > 0; rest = (rest - 1) / 26) {
      letters.insert(letters.begin(), static_cast<char>('A' + (rest - 1) % 26));
    }
    return letters + std::to_string(row);
  }

  static Place named(std::string_view name) {
    Place place;
    for (; !name.empty() && name[0] >= 'A' && name[0] <= 'Z'; name.remove_prefix(1)) {
      place.column = std::min(26 * place.column + (name[0] - 'A' + 1), last_column + 1);
    }
    place.row = to_count(name).value_or(0);
    return place;
  }
};

struct Cell {
  Place place;
  std::size_t text;  // a position in the shared strings, and past their end in the sheet's own
};

class SheetReader {
 public:
  SheetReader(const Workbook& book, char decimal, std::string where, const Run& run)
      : book_(book), decimal_(decimal), where_(std::move(where)), run_(run) {}

  /// Returns false if no cell has a value.
  bool read(std::string_view xml) {
    parse_xml(
        xml, where_, run_, [&](const Tag& tag) { open(tag); },
        [&](std::string_view name, std::string_view text) { close(name, text); });
    if (cells_.empty()) return false;
    sort_cells();
    find_columns();
    fill_merged_rows();
    if (errors_.count > 0) {
      warn(run_, "{}: cells that hold an error are read as missing: {}, the first {}", where_,
           errors_.count, errors_.first);
    }
    if (book_.awaits_calculation && formulas_ > 0 && formulas_ == zero_formulas_) {
      warn(run_, "{}: every formula gives 0, as if never calculated; open and save it in Excel",
           where_);
    }
    return true;
  }

  // Empty rows above the table are given too, so that a message's line is the sheet's row.
  bool next_row(std::vector<std::string>& row) {
    if (next_cell_ == cells_.size()) return false;
    ++rows_given_;
    row.assign(right_ - left_ + 1, {});
    for (; next_cell_ < cells_.size() && cells_[next_cell_].place.row == rows_given_;
         ++next_cell_) {
      row[cells_[next_cell_].place.column - left_] = text_at(cells_[next_cell_].text);
    }
    return true;
  }

 private:
  [[noreturn]] void refuse_cell(std::string_view fault) const {
    refuse("{} cell {} {}; open it in a spreadsheet program, and save it again", where_,
           place_.name(), fault);
  }

  void open(const Tag& tag) {
    inline_.open(tag);
    if (tag.name == "row") {
      place_ = {to_count(tag["r"]).value_or(place_.row + 1), 0};
    } else if (tag.name == "c") {
      place_ = tag["r"].empty() ? Place{place_.row, place_.column + 1} : Place::named(tag["r"]);
      type_ = tag["t"];
      style_ = to_count(tag["s"]).value_or(0);
      has_formula_ = has_value_ = false;
      value_.clear();
    } else if (tag.name == "mergeCell") {
      const std::string_view range = tag["ref"];
      const std::size_t colon = range.find(':');
      merged_.emplace_back(Place::named(range.substr(0, colon)),
                           Place::named(range.substr(colon + 1)).row);
    }
  }

  void close(std::string_view name, std::string_view text) {
    inline_.close(name, text);
    if (name == "v") value_ = text;
    if (name == "is") value_ = inline_.take();
    has_value_ |= name == "v" || name == "is";
    if (name == "f") has_formula_ = true;
    if (name == "c") add_cell();
  }

  void add_cell() {
    if (has_formula_ && value_.empty() && !(has_value_ && type_ == "str")) {
      refuse_cell("holds a formula that was never calculated");
    }
    if (value_.empty()) return;
    if (!place_.is_valid()) refuse_cell("lies outside a sheet");
    formulas_ += has_formula_ ? 1 : 0;
    zero_formulas_ += has_formula_ && value_ == "0" ? 1 : 0;
    std::size_t text = book_.strings.size() + texts_.size();
    if (type_ == "s") {
      text = to_count(value_).value_or(text);
      if (text >= book_.strings.size()) refuse_cell("refers to a text that is not there");
    } else {
      texts_.push_back(spelled_value());
    }
    if (!text_at(text).empty()) cells_.push_back({place_, text});
  }

  std::string spelled_value() {
    if (type_ == "b") return value_ == "0" || value_ == "false" ? "FALSE" : "TRUE";
    if (type_ == "e") {
      if (value_ != "#N/A") errors_.add(shown(value_) + " in " + place_.name());
      return "NA";
    }
    if (type_ == "d") {  // ISO 8601, spelt as a serial date would be
      std::ranges::replace(value_, 'T', ' ');
      for (const std::string_view end : {"Z", ".000", " 00:00:00"})
        value_.resize(value_.size() - (value_.ends_with(end) ? end.size() : 0));
    }
    if (!type_.empty() && type_ != "n") return value_;
    const NumberFormat format =
        style_ < book_.styles.size() ? book_.styles[style_] : NumberFormat();
    std::string text = format.spell(value_, book_.counts_from_1904);
    if (!format.is_date) std::ranges::replace(text, '.', decimal_);
    return text;
  }

  [[nodiscard]] std::string_view text_at(std::size_t text) const {
    const std::size_t shared = book_.strings.size();
    return text < shared ? book_.strings[text] : texts_[text - shared];
  }

  void sort_cells() {
    if (std::ranges::is_sorted(cells_, {}, &Cell::place)) return;
    std::ranges::stable_sort(cells_, {}, &Cell::place);
  }

  // A cell that is merged down over several samples holds for each. One that is merged across is
  // a title, or a heading above several columns.
  void fill_merged_rows() {
    const std::size_t given = cells_.size();
    for (const auto& [first, bottom] : merged_) {
      const auto cells = std::span(cells_).first(given);
      const auto top = std::ranges::lower_bound(cells, first, {}, &Cell::place);
      if (top == cells.end() || top->place != first || bottom <= first.row) continue;
      const std::size_t text = top->text;
      const std::size_t end = std::min(bottom, cells.back().place.row);
      if (cells_.size() > given + area_) refuse("{} is damaged: its merged cells overlap", where_);
      for (std::size_t row = first.row + 1; row <= end; ++row) {
        cells_.push_back({{row, first.column}, text});
      }
    }
    if (cells_.size() > given) note(run_, "{}: a merged cell holds for each of its rows", where_);
    sort_cells();
  }

  // Empty columns at the left are no part of the table.
  void find_columns() {
    double bytes = 0;
    for (const Cell& cell : cells_) {
      left_ = std::min(left_, cell.place.column);
      right_ = std::max(right_, cell.place.column);
      bytes += static_cast<double>(text_at(cell.text).size());
    }
    const Place corner{cells_.back().place.row, right_};
    area_ = (right_ - left_ + 1) * corner.row;
    if (area_ > std::max<std::size_t>(1000 * cells_.size(), 2 * last_row)) {
      refuse("{} has only {} values, and reaches to cell {}; delete what lies outside the table",
             where_, cells_.size(), corner.name());
    }
    // The table holds a float for each cell, filled or not.
    require_memory(bytes + 4.0 * static_cast<double>(area_), "reading " + where_);
  }

  const Workbook& book_;
  char decimal_;
  std::string where_;
  const Run& run_;
  std::vector<Cell> cells_;
  Texts texts_;
  std::vector<std::pair<Place, std::size_t>> merged_;  // the first cell and the last row
  CellTally errors_;
  std::size_t formulas_ = 0;
  std::size_t zero_formulas_ = 0;
  std::size_t left_ = last_column;
  std::size_t right_ = 0;
  std::size_t area_ = 0;
  std::size_t rows_given_ = 0;
  std::size_t next_cell_ = 0;

  // The cell that is being read.
  Place place_;
  std::string type_;
  std::size_t style_ = 0;
  bool has_formula_ = false;
  bool has_value_ = false;
  std::string value_;
  RichText inline_;
};

Bytes xml_of(const Workbook& book, const Sheet& sheet, const std::string& where) {
  std::optional<Bytes> xml = book.parts(sheet.part);
  if (!xml) refuse("{} is listed, but not in the file; save or copy it again", where);
  return std::move(*xml);
}

}  // namespace

Content content_of(const Workbook& book, const Sheet& sheet, const std::string& where,
                   const Run& run) {
  struct IsTable : std::exception {};
  Content content = Content::nothing;
  bool row_has_text = false;
  bool is_text = false;
  try {
    parse_xml(xml_of(book, sheet, where).view, where, run, [&](const Tag& tag) {
      if (tag.name == "row") row_has_text = false;
      if (tag.name == "c") is_text = tag["t"] == "s" || tag["t"] == "inlineStr";
      if (tag.name != "v" && tag.name != "is" && tag.name != "f") return;
      if (!is_text || std::exchange(row_has_text, true)) throw IsTable();
      content = Content::text;
    });
  } catch (const IsTable&) {
    return Content::table;
  }
  return content;
}

NextRow read_sheet(const Workbook& book, const Sheet& sheet, char decimal, const std::string& where,
                   const Run& run) {
  const auto reader = std::make_shared<SheetReader>(book, decimal, where, run);
  if (!reader->read(xml_of(book, sheet, where).view)) return {};
  return std::bind_front(&SheetReader::next_row, reader);
}

}  // namespace manyview::io::xlsx
