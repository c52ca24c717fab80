#include "dataset/column_checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "base/rows.hpp"
#include "base/spelling.hpp"
#include "dataset/cells.hpp"
#include "dataset/labels.hpp"

namespace manyview::dataset {
namespace {

constexpr std::size_t most_cells = 2'000'000;
constexpr std::size_t most_rows = 2'000;
constexpr std::size_t fewest_rows = 20;

/// A column's numbers in the rows that are looked at.
struct Values {
  Rows rows;
  std::vector<float> numbers;
  double least = 0;
  double greatest = 0;

  /// The gap between neighbouring floats of this size, at most.
  [[nodiscard]] double resolution() const {
    return std::max(-least, greatest) * std::numeric_limits<float>::epsilon();
  }
};

// One row of each stretch, at a varying place, since classes often take turns.
Rows spread_rows(std::size_t rows, std::size_t count) {
  Rows chosen(count);
  for (std::size_t i = 0; i < count; ++i) {
    chosen[i] = i * rows / count + (i * 2'654'435'761U >> 16) % (rows / count);
  }
  return chosen;
}

bool loses_spread(const Values& values) {
  constexpr double last_exact_integer = 1 << 24;
  const double range = values.greatest - values.least;
  return range <= 16 * values.resolution() &&
         (range > 0 || std::abs(values.least) > last_exact_integer);
}

// A table may be sorted by a measurement, so order alone is no sign.
bool counts_rows_or_time(const Values& values, const std::string& name) {
  if (values.least == values.greatest) return false;
  const std::string word = loose_spelling(name);
  if (word == "timestamp" || word == "unixtime") return true;
  const std::vector<float>& x = values.numbers;
  if (!std::ranges::is_sorted(x) && !std::ranges::is_sorted(x, std::greater())) return false;
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {  // Unix time, from 2001 to 2096
    if (values.least > 1e9 * per_second && values.greatest < 4e9 * per_second) return true;
  }
  const double step = (static_cast<double>(x.back()) - x.front()) /
                      static_cast<double>(values.rows.back() - values.rows.front());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double expected = x.front() + step * static_cast<double>(values.rows[i] - values.rows[0]);
    if (std::abs(x[i] - expected) > std::abs(step) / 2 + values.resolution()) return false;
  }
  return true;
}

/// Whether values and labels go one to one, in more rows than chance would give any of `width`.
bool copies_labels(const Values& values, const Labels& labels, std::size_t width) {
  std::map<std::string_view, std::pair<float, double>> classes;  // the value, and the rows
  std::set<float> seen;
  bool equal = true;
  double rows = 0;
  for (std::size_t i = 0; i < values.rows.size(); ++i) {
    const std::string& label = labels[values.rows[i]];
    const float x = values.numbers[i];
    if (label.empty()) continue;
    const auto [entry, is_new] = classes.try_emplace(label, x, 0);
    if (entry->second.first != x || (is_new && !seen.insert(x).second)) return false;
    const auto number = parse_number(label);
    equal &= number && !overflows(*number) && static_cast<float>(*number) == x;
    entry->second.second += 1;
    rows += 1;
    // Any measurement goes one to one with labels that never repeat.
    if (!equal && classes.size() > 50 && 2 * static_cast<double>(classes.size()) > rows)
      return false;
  }
  double log_orders = std::lgamma(rows + 1);
  for (const auto& [label, entry] : classes) log_orders -= std::lgamma(entry.second + 1);
  if (!equal) log_orders -= std::lgamma(static_cast<double>(classes.size()) + 1);
  return log_orders > std::log(1000 * static_cast<double>(width)) &&
         (equal || 3 * static_cast<double>(classes.size()) <= rows);
}

// On a log scale, the gap above zero is wider than the range of the other values.
bool zeros_stand_apart(const Values& values) {
  double least = values.greatest;
  for (const float x : values.numbers) least = x > 0 ? std::min<double>(least, x) : least;
  return least >= 5 && least < values.greatest && least * least > values.greatest;
}

std::string find_twins(std::span<const std::string> texts) {
  std::map<std::string, std::string_view> seen;
  for (const std::string& text : texts) {
    const auto [twin, is_new] = seen.try_emplace(folded(text), text);
    if (!is_new) return shown(twin->second) + " and " + shown(text);
  }
  return {};
}

class ColumnChecker {
 public:
  ColumnChecker(const View& view, const Labels& labels, const std::string& where)
      : view_(view), labels_(labels), where_(where) {}

  std::vector<Diagnostic> check() && {
    check_levels();
    const std::size_t width = view_.values.cols();
    const std::size_t count =
        std::min({view_.values.rows(), most_rows, most_cells / std::max<std::size_t>(width, 1)});
    if (view_.values.is_sparse() || count < fewest_rows) return std::move(problems_);

    const Rows rows = spread_rows(view_.values.rows(), count);
    std::vector<float> cells(count * width);
    for (std::size_t i = 0; i < count; ++i) {
      view_.values.read_row(rows[i], std::span(cells).subspan(i * width, width));
    }
    Values values;
    for (std::size_t column = 0; column < width; ++column) {
      values.rows.clear();
      values.numbers.clear();
      for (std::size_t i = 0; i < count; ++i) {
        if (std::isnan(cells[i * width + column])) continue;
        values.rows.push_back(rows[i]);
        values.numbers.push_back(cells[i * width + column]);
      }
      if (values.rows.size() < fewest_rows) continue;
      const auto [least, greatest] = std::ranges::minmax(values.numbers);
      values.least = least;
      values.greatest = greatest;
      classify(column, values);
    }
    report();
    return std::move(problems_);
  }

 private:
  [[nodiscard]] std::string name(std::size_t column) const {
    const bool named = !view_.columns.empty() && !view_.columns[column].name.empty();
    return named ? view_.columns[column].name : fmt::format("column{}", column + 1);
  }

  void check_levels() {
    for (std::size_t column = 0; column < view_.columns.size(); ++column) {
      const std::string twins = find_twins(view_.columns[column].levels);
      if (twins.empty()) continue;
      problems_.push_back({.text = fmt::format("{}, column {}: {} are read as two levels", where_,
                                               shown(name(column)), twins),
                           .remedy = "spell them alike if they are one"});
    }
  }

  void classify(std::size_t column, const Values& values) {
    if (!labels_.empty() && copies_labels(values, labels_, view_.values.cols())) {
      return copies_.push_back(name(column));
    }
    if (!view_.columns.empty() && !view_.columns[column].levels.empty()) return;
    if (counts_rows_or_time(values, name(column))) return counters_.push_back(name(column));
    if (loses_spread(values)) return rounded_.push_back(name(column));
    if (values.least == 0) ++(zeros_stand_apart(values) ? far_zeros_ : near_zeros_);
  }

  void report() {
    const auto add = [&](const std::vector<std::string>& names, const char* what) {
      if (names.empty()) return;
      problems_.push_back(
          {.cause = Cause::bookkeeping,
           .text = fmt::format("{}: a column {}: {}", where_, what, quoted_list(names)),
           .remedy = "leave it out if it is no measurement",
           .value = names.size() > 8 ? "" : option_list(names)});
    };
    add(copies_, "copies the labels, so a model will look better than it is");
    add(counters_, "only counts the rows or the time, so a model may learn their order");
    if (!rounded_.empty()) {
      problems_.push_back(
          {.text =
               fmt::format("{}: a column varies too little for its size to survive in 32 bits: {}",
                           where_, quoted_list(rounded_)),
           .remedy = "subtract a typical value from it, or leave it out"});
    }
    if (far_zeros_ > near_zeros_ && 4 * far_zeros_ > view_.values.cols()) {
      problems_.push_back({Cause::zeros_may_be_missing,
                           fmt::format("{}: in {} of {} columns, 0 lies far below all other values",
                                       where_, far_zeros_, view_.values.cols()),
                           "if it means that nothing was measured, make it a missing value"});
    }
  }

  const View& view_;
  const Labels& labels_;
  const std::string& where_;
  std::vector<std::string> copies_;
  std::vector<std::string> counters_;
  std::vector<std::string> rounded_;
  std::size_t far_zeros_ = 0;
  std::size_t near_zeros_ = 0;
  std::vector<Diagnostic> problems_;
};

}  // namespace

std::vector<Diagnostic> check_columns(const View& view, const Labels& labels,
                                      const std::string& where) {
  return ColumnChecker(view, labels, where).check();
}

}  // namespace manyview::dataset
