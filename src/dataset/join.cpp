#include "dataset/join.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "dataset/ids.hpp"

namespace manyview::dataset {
namespace {

constexpr std::size_t absent = Matrix::absent;

std::string position(const JoinPart& part, std::size_t row) {
  return part.position ? part.position(row) : fmt::format("row {}", row + 1);
}

bool is_empty_row(const JoinPart& part, std::size_t row) {
  return std::ranges::binary_search(part.empty_rows, row);
}

class Joiner {
 public:
  Joiner(std::span<const JoinPart> parts, JoinRules rules, const Run& run)
      : parts_(parts), rules_(rules), run_(run), rows_(parts.size()) {}

  Join join() {
    match_ids();
    if (with_ids_.size() > 1) {
      // Labels that meet no view are at fault themselves, so they are checked first.
      Rows order = with_ids_;
      std::ranges::stable_partition(order, [&](std::size_t p) { return p >= rules_.view_count; });
      for (const std::size_t p : order) require_shared_id(p);
      for (const std::size_t p : with_ids_) warn_of_few_shared(p);
    }
    for (const std::size_t p : with_ids_) drop_samples_without_view(p);

    const JoinPart& first = with_ids_.empty()
                                ? *std::ranges::min_element(parts_, {}, &JoinPart::rows)
                                : parts_[with_ids_[0]];
    Join join{.samples = with_ids_.empty() ? first.rows : kept_};
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      if (parts_[p].ids.empty()) match_by_position(p, first, join.samples);
    }
    const auto has_empty_rows = [](const JoinPart& part) {
      return part.ids.empty() && !part.empty_rows.empty();
    };
    if (std::ranges::all_of(parts_, has_empty_rows)) {
      warn(run_, "{} {} is empty, and without IDs counts as a sample; delete it if it is none",
           first.name, position(first, first.empty_rows[0]));
    }
    sample_of_ = {};
    ids_.resize(kept_);
    join.ids.assign(ids_.begin(), ids_.end());
    for (const std::size_t p : with_ids_) {
      if (rows_[p] == row_range(0, parts_[p].rows)) rows_[p] = {};
    }
    join.rows = std::move(rows_);
    return join;
  }

 private:
  void match_ids() {
    // When no view has IDs, the first table that has some gives them to the rows in order.
    for (std::size_t p = 0; p < parts_.size(); ++p) {
      if (parts_[p].ids.empty()) continue;
      add(p);
      if (p < rules_.view_count || with_ids_.empty()) kept_ = ids_.size();
      with_ids_.push_back(p);
    }
    for (const std::size_t p : with_ids_) rows_[p].resize(ids_.size(), absent);
  }

  // The part's IDs that are new to the join, each with the known one that it matches, if any.
  [[nodiscard]] std::unordered_map<std::string_view, std::size_t> near_ids(
      const JoinPart& part) const {
    std::unordered_map<std::string_view, std::size_t> near;
    std::vector<bool> is_met(ids_.size());
    for (const std::string& id : part.ids) {
      const auto known = sample_of_.find(id);
      known != sample_of_.end() ? void(is_met[known->second] = true) : void(near.try_emplace(id));
      if (ids_.empty()) return {};
    }
    Rows unmet = row_range(0, ids_.size());
    std::erase_if(unmet, [&](std::size_t sample) { return is_met[sample]; });
    if (unmet.empty() || near.empty()) return {};
    Labels fresh, known;
    for (const auto& [id, sample] : near) fresh.emplace_back(id);
    for (const std::size_t sample : unmet) known.emplace_back(ids_[sample]);
    std::ranges::sort(fresh);
    std::string example;
    for (std::size_t i = 0; const std::size_t at : match_names(fresh, known)) {
      const auto entry = near.find(fresh[i++]);
      if (at != no_match && example.empty())
        example = shown(entry->first) + " and " + shown(known[at]);
      at == no_match ? void(near.erase(entry)) : void(entry->second = unmet[at]);
    }
    if (!near.empty())
      note(run_, "{}: {} IDs are joined with ones that are spelt nearly alike, such as {}",
           part.name, near.size(), example);
    return near;
  }

  void add(std::size_t p) {
    const JoinPart& part = parts_[p];
    if (part.ids.size() != part.rows) {
      refuse("{} has {} rows and {} IDs; give one ID for each row, or none", part.name, part.rows,
             part.ids.size());
    }
    Rows& rows = rows_[p];
    for (const auto& [id, sample] : near_ids(part)) sample_of_[id] = sample;
    sample_of_.reserve(part.rows);
    for (std::size_t row = 0; row < part.rows; ++row) {
      const std::string_view id = part.ids[row];
      if (is_empty_row(part, row)) continue;
      if (id.empty()) {
        throw DataError({Cause::missing_id,
                         fmt::format("{}: {} has values and no ID", part.name, position(part, row)),
                         "give it one, or delete it"});
      }
      const auto [entry, is_new] = sample_of_.try_emplace(id, ids_.size());
      if (is_new) ids_.push_back(id);
      rows.resize(ids_.size(), absent);
      if (const std::size_t first = rows[entry->second]; first != absent) {
        const std::span<const std::string> labels = part.labels;
        if (!labels.empty() && (labels[row].empty() || labels[row] == labels[first])) continue;
        if (labels.empty() || !labels[first].empty()) {
          refuse("{}: the ID {} stands at {} and again at {}{}; keep one row for each sample",
                 part.name, shown(id), position(part, first), position(part, row),
                 labels.empty()
                     ? ""
                     : fmt::format(", with {} and {}", shown(labels[first]), shown(labels[row])));
        }
      }
      rows[entry->second] = row;
    }
    if (rows.empty()) {
      throw DataError(
          {Cause::all_ids_missing, part.name + ": every ID is empty", "name the column of IDs"});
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

  void require_shared_id(std::size_t p) const {
    if (shares_an_id(p)) return;
    const JoinPart& other = parts_[with_ids_[p == with_ids_[0] ? 1 : 0]];
    Diagnostic diagnostic{
        Cause::no_shared_id,
        fmt::format("{} shares no ID with the other tables: it has {} where {} has {}",
                    parts_[p].name, shown(parts_[p].ids[0]), other.name, shown(other.ids[0])),
        "spell the IDs alike"};
    for (const std::size_t q : with_ids_) {
      const auto nested = q == p ? std::nullopt : find_nested_ids(parts_[p].ids, parts_[q].ids);
      if (!nested) continue;
      diagnostic = {
          .cause = Cause::ids_within_ids,
          .text = fmt::format("{} shares no ID with {}, but {} has {} in it", parts_[p].name,
                              parts_[q].name, shown(nested->longer), shown(nested->shorter)),
          .remedy = "cut the IDs to the part that they share",
          .subject = nested->rival,
          .value = nested->pattern};
      if (!nested->rival.empty()) diagnostic.text += ", and so has " + shown(nested->rival);
      break;
    }
    if (rules_.training || p >= rules_.view_count) throw Mismatch(diagnostic);
    tell(run_, Severity::warning, diagnostic);
  }

  // Such tables often name the same samples in two ways. The pair that starts most alike shows how.
  void warn_of_few_shared(std::size_t p) const {
    const std::size_t q = with_ids_.front();
    std::vector<std::pair<std::string_view, bool>> lone;  // and whether it is of `p`
    std::size_t shared = 0, own = 0;
    for (std::size_t sample = 0; sample < ids_.size(); ++sample) {
      const bool here = rows_[p][sample] != absent, there = rows_[q][sample] != absent;
      shared += here && there ? 1 : 0;
      own += here && !there ? 1 : 0;
      if (here != there) lone.emplace_back(ids_[sample], here);
    }
    if (shared == 0 || 2 * shared >= std::min(own, lone.size() - own)) return;
    std::ranges::sort(lone);
    std::pair<std::ptrdiff_t, std::size_t> best(-1, 0);
    for (std::size_t i = 1; i < lone.size(); ++i) {
      const std::string_view id = lone[i].first;
      if (lone[i].second != lone[i - 1].second)
        best = std::max(best, {std::ranges::mismatch(id, lone[i - 1].first).in1 - id.begin(), i});
    }
    const std::size_t here = best.second - (lone[best.second].second ? 0 : 1);
    tell(run_, Severity::warning,
         {Cause::no_shared_id,
          fmt::format("{} shares only {} IDs with {}: it has {}, where that has {}", parts_[p].name,
                      shared, parts_[q].name, shown(lone[here].first),
                      shown(lone[2 * best.second - 1 - here].first)),
          "spell the IDs alike if they are the same samples"});
  }

  void drop_samples_without_view(std::size_t p) {
    std::vector<std::string> dropped;
    for (std::size_t sample = kept_; sample < ids_.size(); ++sample) {
      if (rows_[p][sample] != absent) dropped.emplace_back(ids_[sample]);
    }
    if (!dropped.empty()) {
      note(run_, "{}: ignoring IDs that are in no view: {}", parts_[p].name,
           quoted_list(dropped, 3));
    }
    rows_[p].resize(kept_);
  }

  void require_one_order(const JoinPart& part) const {
    for (const std::size_t p : with_ids_) {
      // Labels with IDs follow the views, so their own order does not matter.
      if (p >= rules_.view_count && p != with_ids_[0]) continue;
      if (std::ranges::is_sorted(rows_[p]) && rows_[p].back() != absent) continue;
      throw Mismatch({Cause::unmatched_order,
                      part.name + " has no IDs, and the other tables differ in their samples or "
                                  "their order, so its rows cannot be matched",
                      "give it IDs"});
    }
  }

  void match_by_position(std::size_t p, const JoinPart& first, std::size_t samples) {
    const JoinPart& part = parts_[p];
    require_one_order(part);
    if (!first.ids.empty()) {
      note(run_, "{} has no IDs, so its rows are taken to be in the order of {}", part.name,
           first.name);
    }
    if (part.rows == samples) return;
    // An empty row is a sample that lacks this view, unless the count shows it to be padding.
    if (part.rows - part.empty_rows.size() == samples) {
      for (std::size_t row = 0; row < part.rows; ++row) {
        if (!is_empty_row(part, row)) rows_[p].push_back(row);
      }
      return;
    }
    throw Mismatch(
        {Cause::unequal_row_counts,
         fmt::format(
             "{} has {} rows and {} has {}; without IDs in both, rows are matched by position",
             part.name, part.rows, first.name, samples),
         "give both the same samples or an ID column"});
  }

  std::span<const JoinPart> parts_;
  JoinRules rules_;
  const Run& run_;
  Rows with_ids_;
  std::unordered_map<std::string_view, std::size_t> sample_of_;
  std::vector<std::string_view> ids_;  // those of the views come first
  std::size_t kept_ = 0;
  std::vector<Rows> rows_;
};

}  // namespace

View Join::select(std::size_t part, const Table& table) const {
  return {table.name, rows[part].empty() ? table.values : table.values.select_rows(rows[part]),
          table.columns};
}

Labels Join::select(std::size_t part, Labels labels) const {
  if (rows[part].empty()) return labels;
  Labels selected;
  selected.reserve(samples);
  for (const std::size_t row : rows[part]) selected.push_back(row == absent ? "" : labels[row]);
  return selected;
}

Join join_rows(std::span<const JoinPart> parts, JoinRules rules, const Run& run) {
  return Joiner(parts, rules, run).join();
}

}  // namespace manyview::dataset
