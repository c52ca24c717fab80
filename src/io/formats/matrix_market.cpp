// The format: https://math.nist.gov/MatrixMarket/formats.html
#include "io/formats/matrix_market.hpp"

#include <filesystem>

#include "base/messages.hpp"
#include "io/formats/bundle.hpp"
#include "io/text/cells.hpp"
#include "io/text/records.hpp"
#include "manyview/path.hpp"

namespace manyview::io {
namespace {

class MatrixMarketReader {
 public:
  MatrixMarketReader(const std::string& path, const Run& run) : file_(path, run) {}

  Array read() {
    read_banner();
    if (!next_line(listed_ ? 3 : 2)) refuse("{} has no line of sizes; save it again", file_.name());
    const double rows = number(0);
    const double cols = number(1);
    SparseBuilder builder(file_.name(), rows, cols);
    const double below_diagonal = rows * (rows - 1) / 2;
    const double claimed = listed_        ? number(2)
                           : mirror_ == 0 ? rows * cols
                                          : below_diagonal + (mirror_ > 0 ? rows : 0);

    // An array goes down its columns, and a symmetric one gives only its lower triangle.
    const auto top = [&](double column) { return mirror_ == 0 ? 0 : column + (mirror_ < 0); };
    double row = top(0);
    double column = 0;
    double count = 0;
    for (; next_line((listed_ ? 2 : 0) + (pattern_ ? 0 : 1)); ++count) {
      if (listed_) std::tie(row, column) = std::pair(number(0) - 1, number(1) - 1);
      const double value = pattern_ ? 1 : number(record_.cells.size() - 1);
      builder.add(row, column, value);
      if (mirror_ != 0 && row != column) builder.add(column, row, mirror_ * value);
      if (++row == rows) row = top(++column);
    }
    if (count != claimed) {
      refuse("{} claims {} entries and holds {}; save or copy it again", file_.name(), claimed,
             count);
    }
    if (std::max(rows, cols) > 1e6 + 100 * count) {
      refuse("{} claims {} rows and {} columns for only {} entries; check its line of sizes",
             file_.name(), rows, cols, count);
    }
    return std::move(builder).finish();
  }

 private:
  void read_banner() {
    std::vector<std::string> words;
    if (read_record(file_, whitespace, record_) && record_.cells.size() == 5) {
      for (const std::string_view cell : record_.cells) words.push_back(lower_case(cell));
    }
    if (words.empty() || words[0] != "%%matrixmarket" || words[1] != "matrix") {
      refuse("{} does not start with '%%MatrixMarket matrix ...'; save it again", file_.name());
    }
    listed_ = words[2] == "coordinate";
    pattern_ = words[3] == "pattern" && listed_;
    mirror_ = words[4] == "symmetric" ? 1 : words[4] == "skew-symmetric" ? -1 : 0;
    const bool real = words[3] == "real" || words[3] == "double" || words[3].ends_with("integer");
    if ((!listed_ && words[2] != "array") || (!pattern_ && !real) ||
        (mirror_ == 0 && words[4] != "general")) {
      refuse("{} holds a matrix of the kind {}; save it as 'coordinate real general'", file_.name(),
             shown(fmt::format("{} {} {}", words[2], words[3], words[4])));
    }
  }

  bool next_line(std::size_t numbers) {
    while (read_record(file_, whitespace, record_)) {
      if (record_.blank || record_.cells[0].starts_with('%')) continue;
      if (record_.cells.size() == numbers) return true;
      refuse("{} line {} has {} numbers in place of {}; save or copy it again", file_.name(),
             record_.line, record_.cells.size(), numbers);
    }
    return false;
  }

  [[nodiscard]] double number(std::size_t cell) const {
    const std::string_view text = record_.cells[cell];
    if (const auto value = parse_number(text)) return *value;
    if (is_missing(text)) return missing_value;
    refuse("{} line {}: {} is not a number; correct it", file_.name(), record_.line, shown(text));
  }

  TextFile file_;
  Record record_;
  bool listed_ = true;
  bool pattern_ = false;
  double mirror_ = 0;  // the factor between an entry and its image across the diagonal
};

}  // namespace

Array read_matrix_market(const std::string& path, const Run& run) {
  return MatrixMarketReader(path, run).read();
}

std::unique_ptr<DataFile> open_matrix_market(const std::string& path, const ReadContext& context) {
  const std::filesystem::path folder = to_path(path).parent_path();
  if (std::error_code ignored;
      exists(folder / "barcodes.tsv.gz", ignored) || exists(folder / "barcodes.tsv", ignored)) {
    warn(context.run,
         "{} alone has no IDs, and features in its rows; name its folder to read the barcodes too",
         path);
  }
  return std::make_unique<Bundle>(path, std::vector{read_matrix_market(path, context.run)},
                                  context);
}

}  // namespace manyview::io
