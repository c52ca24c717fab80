// The format is SpreadsheetML, of ECMA-376.
#include "io/formats/xlsx/workbook.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>

#include "base/messages.hpp"
#include "manyview/path.hpp"

namespace manyview::io::xlsx {
namespace {

namespace fs = std::filesystem;

bool is_true(std::string_view value) { return value == "1" || value == "true"; }

struct Link {
  std::string id;
  std::string type;  // the last word of its address, such as "worksheet"
  std::string part;
};

class WorkbookReader {
 public:
  WorkbookReader(Workbook::Parts parts, const std::string& path, const Run& run)
      : book_{std::move(parts)}, path_(path), run_(run) {}

  Workbook read() && {
    const std::vector<Link> root = links_of("");
    const auto main = std::ranges::find(root, "officeDocument", &Link::type);
    if (main == root.end() || main->part.ends_with(".bin")) {
      refuse("{} is not an Excel workbook of the kind .xlsx; save it as one, or as CSV", path_);
    }
    const std::vector<Link> links = links_of(main->part);
    read_sheets(main->part, links);
    for (const Link& link : links) {
      if (link.type == "sharedStrings") read_strings(link.part);
      if (link.type == "styles") read_styles(link.part);
    }
    return std::move(book_);
  }

 private:
  void parse(const std::string& part, const auto&... handlers) const {
    const std::optional<Bytes> xml = book_.parts(part);
    if (xml) parse_xml(xml->view, path_, run_, handlers...);
  }

  [[nodiscard]] std::vector<Link> links_of(const std::string& name) const {
    const fs::path part = to_path(name);
    std::vector<Link> links;
    const fs::path folder = part.parent_path();
    parse(path_text(folder / "_rels" / part.filename()) + ".rels", [&](const Tag& tag) {
      if (tag.name != "Relationship") return;
      links.push_back(
          {std::string(tag["Id"]), std::string(tag["Type"].substr(tag["Type"].rfind('/') + 1)),
           path_text((folder / to_path(tag["Target"])).lexically_normal().relative_path())});
    });
    return links;
  }

  void read_sheets(const std::string& part, const std::vector<Link>& links) {
    parse(part, [&](const Tag& tag) {
      if (tag.name == "workbookPr") book_.counts_from_1904 |= is_true(tag["date1904"]);
      if (tag.name == "calcPr") book_.awaits_calculation = is_true(tag["fullCalcOnLoad"]);
      if (tag.name != "sheet") return;
      const auto link = std::ranges::find(links, tag["id"], &Link::id);
      if (link != links.end() && link->type != "worksheet") return;
      book_.sheets.push_back({std::string(tag["name"]), link == links.end() ? "" : link->part,
                              tag["state"] == "hidden" || tag["state"] == "veryHidden"});
    });
  }

  void read_strings(const std::string& part) {
    RichText string;
    parse(
        part, [&](const Tag& tag) { string.open(tag); },
        [&](std::string_view name, std::string_view text) {
          string.close(name, text);
          if (name == "si") book_.strings.push_back(string.take());
        });
  }

  void read_styles(const std::string& part) {
    std::map<std::size_t, NumberFormat> custom;
    bool of_cells = false;  // named styles have a list of the same tags
    parse(part, [&](const Tag& tag) {
      const std::size_t id = to_count(tag["numFmtId"]).value_or(0);
      if (tag.name == "numFmt") custom[id] = NumberFormat::from_code(tag["formatCode"]);
      if (tag.name.ends_with("Xfs")) of_cells = tag.name == "cellXfs";
      if (tag.name != "xf" || !of_cells) return;
      book_.styles.push_back(custom.contains(id) ? custom[id] : NumberFormat::built_in(id));
    });
  }

  Workbook book_;
  const std::string& path_;
  const Run& run_;
};

}  // namespace

std::optional<std::size_t> to_count(std::string_view text) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error != std::errc() || end != text.data() + text.size()) return {};
  return count;
}

void RichText::close(std::string_view name, std::string_view text) {
  if (name == "rPh") phonetic_ = false;
  if (name != "t" || phonetic_) return;
  // Excel escapes a carriage return, and an underscore that would look like an escape.
  while (!text.empty()) {
    const bool is_return = text.starts_with("_x000D_");
    text_ += is_return ? '\r' : text[0];
    text.remove_prefix(is_return || text.starts_with("_x005F_") ? 7 : 1);
  }
}

Workbook read_workbook(Workbook::Parts parts, const std::string& path, const Run& run) {
  return WorkbookReader(std::move(parts), path, run).read();
}

}  // namespace manyview::io::xlsx
