// Which sheets of a workbook are views or labels. Each is then read as a table of text is.
#include <algorithm>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "io/formats/registry.hpp"
#include "io/formats/xlsx/workbook.hpp"
#include "io/formats/zip_file.hpp"

namespace manyview::io {
namespace {

using xlsx::Content;
using xlsx::Sheet;

class XlsxFile : public DataFile {
 public:
  XlsxFile(const std::string& path, const ReadContext& context)
      : path_(path), context_(context), run_(context.run), zip_(path, ".xlsx") {
    const auto parts = [this](const std::string& part) { return zip_.unpack(part, path_, run_); };
    book_ = xlsx::read_workbook(parts, path_, run_);
  }

  [[nodiscard]] std::vector<FileView> views(const Source& source,
                                            const OptionsOf& options_of) const override {
    const bool is_picked = !source.variable.empty();
    const std::vector<Sheet> sheets = is_picked ? std::vector{at(source.variable)} : tables();
    const bool is_named = (is_picked ? book_.sheets : sheets).size() > 1;
    if (sheets.size() > 1) {
      note(run_, "{0}: each of the sheets {1} is a view; {0}:SHEET picks one", path_,
           names_of(sheets));
    }
    std::vector<FileView> views;
    for (const Sheet& sheet : sheets) {
      const std::string name = source.view_name(is_named ? sheet.name : "", sheets.size());
      TableOptions options = options_of(name);
      expect_model_columns(options, name, context_.model);
      views.push_back({where(sheet), {.name = name}, read(sheet, options)});
    }
    return views;
  }

  // The variable is SHEET, SHEET:COLUMN, or a COLUMN of the only sheet. No sheet's name has a
  // colon.
  [[nodiscard]] FileLabels labels(const Source& source, TableOptions options) const override {
    std::string column = source.variable;
    if (!source.sheet.empty()) column = at(source.sheet).name + ":" + column;
    const std::size_t colon = column.find(':');
    const Sheet* named = find(column.substr(0, colon));
    if (named != nullptr) column = colon == column.npos ? "" : column.substr(colon + 1);
    const std::vector<Sheet> sheets = named != nullptr ? std::vector{*named} : tables();
    if (sheets.size() > 1) {
      refuse("{0} has the sheets {1}; choose the one with the column as {0}:SHEET:COLUMN", path_,
             names_of(sheets));
    }
    expect_labels(options, column);
    return {.where = where(sheets[0]), .cells = read(sheets[0], options), .column = column};
  }

 private:
  [[nodiscard]] std::string where(const Sheet& sheet) const {
    return book_.sheets.size() > 1 ? fmt::format("{}:{}", path_, sheet.name) : path_;
  }

  static std::string names_of(const std::vector<Sheet>& sheets) {
    std::vector<std::string> names(sheets.size());
    std::ranges::transform(sheets, names.begin(), &Sheet::name);
    return quoted_list(names, 20);
  }

  [[nodiscard]] const Sheet* find(const std::string& name) const {
    return find_named(name, book_.sheets, &Sheet::name);
  }

  [[nodiscard]] const Sheet& at(const std::string& name) const {
    if (const Sheet* sheet = find(name)) return *sheet;
    refuse("{} has no sheet {}; it has {}", path_, shown(name), names_of(book_.sheets));
  }

  /// The sheets that are shown, without empty ones, and without notes beside a table.
  [[nodiscard]] std::vector<Sheet> tables() const {
    std::vector<Content> contents;
    Content wanted = Content::text;
    for (const Sheet& sheet : book_.sheets) {
      contents.push_back(sheet.hidden ? Content::nothing
                                      : content_of(book_, sheet, where(sheet), run_));
      wanted = std::max(wanted, contents.back());
    }
    std::vector<Sheet> sheets;
    for (std::size_t s = 0; s < contents.size(); ++s) {
      const Sheet& sheet = book_.sheets[s];
      if (contents[s] == wanted) {
        sheets.push_back(sheet);
      } else {
        note(run_, "{}: the sheet {} {}, and is left out", path_, shown(sheet.name),
             sheet.hidden                   ? "is hidden"
             : contents[s] == Content::text ? "has only lines of text"
                                            : "is empty");
      }
    }
    if (sheets.empty()) refuse("{} has no sheet with a table on it", path_);
    return sheets;
  }

  [[nodiscard]] CellGrid read(const Sheet& sheet, const TableOptions& options) const {
    const NextRow rows =
        xlsx::read_sheet(book_, sheet, options.decimal.value_or('.'), where(sheet), run_);
    if (!rows) refuse("{} is an empty sheet", where(sheet));
    return read_grid(where(sheet), rows, options, context_.run);
  }

  std::string path_;
  const ReadContext& context_;
  const Run& run_;
  ZipFile zip_;
  xlsx::Workbook book_;
};

}  // namespace

std::unique_ptr<DataFile> open_xlsx(const std::string& path, const ReadContext& context) {
  return std::make_unique<XlsxFile>(path, context);
}

}  // namespace manyview::io
