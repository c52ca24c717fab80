#include "io/join.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/messages.hpp"
#include "io/cells.hpp"
#include "io/mismatch.hpp"

namespace manyview::io {
namespace {

constexpr std::size_t absent = Matrix::absent;

std::string position(const Table& table, std::size_t row) {
  return table.transposed ? fmt::format("sample {} of the header", row + 1)
                          : fmt::format("line {}", table.lines[row]);
}

bool is_empty_row(const Table& table, std::size_t row) {
  return std::ranges::binary_search(table.empty_rows, row);
}

bool in_order(const std::vector<std::size_t>& rows) {
  std::size_t next = 0;
  return std::ranges::all_of(rows, [&](std::size_t row) { return row == next++; });
}

class Joiner {
 public:
  Joiner(std::span<const Part> parts, std::size_t view_count, const Run& run)
      : parts_(parts), view_count_(view_count), run_(run), rows_(parts.size()) {}

  Join join(bool training) {
    // When no view has IDs, the first table that has some gives them to the rows in order.
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      if (!parts_[p].has_ids()) continue;
      add(p);
      if (p < view_count_ || with_ids_.empty()) kept_ = ids_.size();
      with_ids_.push_back(p);
    }
    for (const std::size_t p : with_ids_) rows_[p].resize(ids_.size(), absent);
    if (with_ids_.size() > 1) {
      for (const std::size_t p : with_ids_) require_shared_id(p, training);
      warn_of_near_misses();
    }
    for (const std::size_t p : with_ids_) drop_samples_without_view(p);

    const Part& first = with_ids_.empty() ? *std::ranges::min_element(parts_, {}, &Part::rows)
                                          : parts_[with_ids_[0]];
    Join join{.samples = with_ids_.empty() ? first.rows : kept_};
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      if (!parts_[p].has_ids()) match_by_position(p, first, join.samples);
    }
    const auto has_empty_rows = [](const Part& part) {
      return part.table != nullptr && !part.has_ids() && !part.table->empty_rows.empty();
    };
    if (std::ranges::all_of(parts_, has_empty_rows)) {
      warn(run_, "{} {} is empty, and without IDs counts as a sample; delete it if it is none",
           first.file, position(*first.table, first.table->empty_rows[0]));
    }
    for (std::size_t sample = 0; sample < kept_; ++sample) join.ids.push_back(ids_[sample]);
    for (const std::size_t p : with_ids_) {
      if (rows_[p].size() == parts_[p].rows && in_order(rows_[p])) rows_[p] = {};
    }
    join.rows = std::move(rows_);
    return join;
  }

 private:
  void add(std::size_t p) {
    const Table& table = *parts_[p].table;
    std::vector<std::size_t>& rows = rows_[p];
    sample_of_.reserve(table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const std::string_view id = table.keys[row];
      if (is_empty_row(table, row)) continue;
      if (id.empty()) {
        refuse("{}: {} has values and no ID; give it one, delete it, or pass --id-column none",
               table.file, position(table, row));
      }
      const auto [entry, is_new] = sample_of_.try_emplace(id, ids_.size());
      if (is_new) ids_.push_back(id);
      rows.resize(ids_.size(), absent);
      if (const std::size_t first = rows[entry->second]; first != absent) {
        refuse("{}: the ID {} stands at {} and again at {}; keep one row for each sample",
               table.file, shown(id), position(table, first), position(table, row));
      }
      rows[entry->second] = row;
    }
    if (rows.empty()) refuse("{}: every ID is empty; pass --id-column", table.file);
    const std::string last = lower_case(table.keys[table.rows() - 1]);
    if (Names{"total", "totals", "grand total", "sum", "mean", "average"}.contains(last)) {
      warn(run_, "{} {}: {} is read as a sample; delete it if it sums up the others", table.file,
           position(table, table.rows() - 1), shown(table.keys[table.rows() - 1]));
    }
  }

  [[nodiscard]] std::size_t parts_with(std::size_t sample) const {
    return std::ranges::count_if(with_ids_, [&](auto p) { return rows_[p][sample] != absent; });
  }

  [[nodiscard]] bool shares_an_id(std::size_t p) const {
    for (std::size_t sample = 0; sample < kept_; ++sample) {
      if (rows_[p][sample] != absent && parts_with(sample) > 1) return true;
    }
    return false;
  }

  void require_shared_id(std::size_t p, bool training) const {
    if (shares_an_id(p)) return;
    const Part& other = parts_[with_ids_[p == with_ids_[0] ? 1 : 0]];
    const std::string text = fmt::format(
        "{} shares no ID with the other tables: it has {} where {} has {}; spell the IDs alike, "
        "or check the layout with --id-column, --header or --transpose",
        parts_[p].file, shown(parts_[p].table->keys[0]), other.file, shown(other.table->keys[0]));
    if (training || p >= view_count_) throw Mismatch("{}", text);
    warn(run_, "{}", text);
  }

  void warn_of_near_misses() const {
    std::unordered_map<std::string, std::size_t> loose;
    for (std::size_t sample = 0; sample < ids_.size(); ++sample) {
      if (parts_with(sample) == with_ids_.size()) continue;
      const auto [entry, is_new] = loose.try_emplace(loose_spelling(ids_[sample]), sample);
      const auto has_both = [&, twin = entry->second](std::size_t p) {
        return rows_[p][sample] != absent && rows_[p][twin] != absent;
      };
      if (is_new || std::ranges::any_of(with_ids_, has_both)) continue;
      warn(run_, "the IDs {} and {} are read as two samples; spell them alike if they are one",
           shown(ids_[entry->second]), shown(ids_[sample]));
      return;
    }
  }

  void drop_samples_without_view(std::size_t p) {
    std::vector<std::string> dropped;
    for (std::size_t sample = kept_; sample < ids_.size(); ++sample) {
      if (rows_[p][sample] != absent) dropped.emplace_back(ids_[sample]);
    }
    if (!dropped.empty()) {
      note(run_, "{}: ignoring IDs that are in no view: {}", parts_[p].file,
           quoted_list(dropped, 3));
    }
    rows_[p].resize(kept_);
  }

  void require_one_order(const Part& part) const {
    for (const std::size_t p : with_ids_) {
      // Labels with IDs follow the views, so their own order does not matter.
      if (p >= view_count_ && p != with_ids_[0]) continue;
      if (std::ranges::is_sorted(rows_[p]) && rows_[p].back() != absent) continue;
      throw Mismatch(
          "{} has no IDs, and the other tables differ in their samples or their order, so its rows "
          "cannot be matched; give it an ID column, or name it with --id-column",
          part.file);
    }
  }

  void match_by_position(std::size_t p, const Part& first, std::size_t samples) {
    const Part& part = parts_[p];
    require_one_order(part);
    if (first.has_ids() && part.table != nullptr) {
      note(run_, "{} has no IDs, so its rows are taken to be in the order of {}", part.file,
           first.file);
    }
    if (part.rows == samples) return;
    // An empty row is a sample that lacks this view, unless the count shows it to be padding.
    if (part.table != nullptr && part.rows - part.table->empty_rows.size() == samples) {
      for (std::size_t row = 0; row < part.rows; ++row) {
        if (!is_empty_row(*part.table, row)) rows_[p].push_back(row);
      }
      return;
    }
    throw Mismatch(
        "{} has {} rows and {} has {}; without IDs in both, rows are matched by position, so give "
        "both the same samples or an ID column, or check the layout with --header or --transpose",
        part.file, part.rows, first.file, samples);
  }

  std::span<const Part> parts_;
  std::size_t view_count_;
  const Run& run_;
  std::vector<std::size_t> with_ids_;
  std::unordered_map<std::string_view, std::size_t> sample_of_;
  std::vector<std::string_view> ids_;  // those of the views come first
  std::size_t kept_ = 0;
  std::vector<std::vector<std::size_t>> rows_;
};

}  // namespace

Join join(std::span<const Part> parts, std::size_t view_count, bool training, const Run& run) {
  return Joiner(parts, view_count, run).join(training);
}

}  // namespace manyview::io
