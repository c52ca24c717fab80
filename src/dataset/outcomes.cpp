#include "dataset/outcomes.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/spelling.hpp"
#include "dataset/labels.hpp"

namespace manyview::dataset {
namespace {

constexpr std::size_t least_rows = 4;  // one for each fold

std::optional<bool> word_as_event(std::string_view word) {
  constexpr std::array<std::string_view, 4> events = {"true", "yes", "dead", "deceased"};
  constexpr std::array<std::string_view, 4> others = {"false", "no", "alive", "living"};
  if (as_number(word) == 1 || std::ranges::count(events, word) > 0) return true;
  if (as_number(word) == 0 || std::ranges::count(others, word) > 0) return false;
  return std::nullopt;
}

// cBioPortal writes "1:DECEASED" and "1:Recurred". The number decides, unless the word contradicts
// it.
std::optional<bool> as_event(const std::string& status) {
  const std::string text = lower_case(status);
  if (!text.starts_with("1:") && !text.starts_with("0:")) return word_as_event(text);
  const bool event = text[0] == '1';
  return word_as_event(text.substr(2)) == !event ? std::nullopt : std::optional(event);
}

bool same_status(const std::string& one, const std::string& other) {
  return loose_name(one) == loose_name(other) ||
         (as_number(one) && as_number(one) == as_number(other));
}

std::string place_of(std::size_t row, const Place& place) {
  return place ? place(row) : fmt::format("sample number {}", row + 1);
}

void require_enough(const Rows& known) {
  if (known.size() >= least_rows) return;
  refuse("{} sample{} both a view and an outcome; give at least {}", known.size(),
         known.size() == 1 ? " has" : "s have", least_rows);
}

}  // namespace

std::vector<double> to_numbers(const Labels& cells, const Place& place) {
  std::vector<double> numbers(cells.size(), NAN);
  for (std::size_t row = 0; row < cells.size(); ++row) {
    if (cells[row].empty()) continue;
    const std::optional<double> number = as_number(cells[row]);
    if (!number) {
      refuse(
          "{} has the outcome '{}', which is no number; correct it, or leave it empty if it is "
          "unknown",
          place(row), cells[row]);
    }
    numbers[row] = *number;
  }
  return numbers;
}

std::vector<FollowUp> to_follow_ups(std::span<const double> times, const Labels& statuses,
                                    const std::string& event_value, const Place& place) {
  if (statuses.empty())
    refuse("the times have no statuses; say of each whether it ends in an event");
  require_one_a_row(statuses.size(), times.size(), "statuses");
  std::vector<FollowUp> follow_ups(times.size(), {NAN});
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (statuses[row].empty()) continue;
    const std::optional<bool> event =
        event_value.empty() ? as_event(statuses[row]) : same_status(statuses[row], event_value);
    if (!event) {
      throw DataError({.cause = Cause::unclear_status,
                       .text = fmt::format(
                           "{} has the status {}, and it is not clear which of {} means the event",
                           place_of(row, place), shown(statuses[row]),
                           quoted_list(encode_labels(statuses).names)),
                       .remedy = "give true for an event and false for a censored time"});
    }
    follow_ups[row] = {times[row], *event};
  }
  return follow_ups;
}

void require_clear_statuses(const SampleInfo& info, std::span<const FollowUp> follow_ups) {
  std::array<double, 2> rows{}, timeless{};  // of the censored, and of the events
  bool are_flags = true;
  for (std::size_t row = 0; row < follow_ups.size(); ++row) {
    const std::string status = lower_case(info.statuses[row]);
    if (status.empty()) continue;
    ++rows[follow_ups[row].event ? 1 : 0];
    timeless[follow_ups[row].event ? 1 : 0] += std::isnan(follow_ups[row].time) ? 1 : 0;
    are_flags &= as_number(status) || status == "true" || status == "false" || status == "yes" ||
                 status == "no";
  }
  const std::string name = lower_case(info.status_name);
  const auto says = [&](const char* word) { return name.find(word) != std::string::npos; };
  if (info.event_value.empty() && are_flags && !says("uncens") &&
      (says("cens") || says("cnsr") || says("alive") || says("living") || says("survived"))) {
    throw DataError(
        {.cause = Cause::unclear_status,
         .text = fmt::format("the status is named {}, so 1 may mean that there was no event",
                             shown(info.status_name)),
         .remedy = "give a column named 'event', with true for an event"});
  }
  for (const std::size_t side : {0, 1}) {
    if (timeless[side] < 5 ||
        timeless[side] / rows[side] < 0.5 + timeless[1 - side] / std::max(rows[1 - side], 1.0))
      continue;
    refuse(
        "{} of the {} samples {} an event have no time, and leaving them out would falsify every "
        "curve; give one column with the time of the event, or else of the last follow-up",
        timeless[side], rows[side], side == 0 ? "without" : "with");
  }
}

// A measurement that lay so far out would hardly come twice, or be all nines.
void warn_of_codes(std::vector<double> values, const Run& run) {
  constexpr std::size_t least_others = 10;
  std::ranges::sort(values);
  std::vector<double> distinct = values;
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());
  if (distinct.size() < least_others + 2) return;
  const double low = distinct[1], high = distinct.rbegin()[1];
  for (const double end : {distinct.front(), distinct.back()}) {
    const auto count = std::ranges::count(values, end);
    const bool is_nines =
        std::abs(end) >= 99 && fmt::format("{}", end).find_first_not_of("-9.") == std::string::npos;
    if (std::max(low - end, end - high) <= high - low || (count < 2 && !is_nines)) continue;
    warn(run,
         "the outcome of {} sample{} is {}, far from the others, which run from about {} to {}; if "
         "that is a code, leave it empty or give the real value",
         count, count == 1 ? "" : "s", end, low, high);
  }
}

Rows known_rows(std::span<const double> values, const Rows& rows, const Place& place) {
  Rows known;
  for (const std::size_t row : rows) {
    if (std::abs(values[row]) > 1e150) {
      refuse(
          "{} has the outcome {}, which is infinite or too large; correct it, or mark it as "
          "missing",
          place_of(row, place), values[row]);
    }
    if (!std::isnan(values[row])) known.push_back(row);
  }
  require_enough(known);
  if (std::ranges::all_of(known,
                          [&](std::size_t row) { return values[row] == values[known[0]]; })) {
    refuse("every outcome is {}, so there is nothing to predict; choose one that is not constant",
           values[known[0]]);
  }
  return known;
}

Rows known_rows(std::span<const FollowUp> follow_ups, const Rows& rows, const Place& place) {
  Rows known;
  for (const std::size_t row : rows) {
    const double time = follow_ups[row].time;
    if (time < 0 || std::isinf(time)) {
      refuse(
          "{} has the time {}, which is {}; count from the start of its follow-up, or mark it as "
          "missing",
          place_of(row, place), time, time < 0 ? "negative" : "infinite");
    }
    if (!std::isnan(time)) known.push_back(row);
  }
  require_enough(known);
  if (std::ranges::none_of(known, [&](std::size_t row) { return follow_ups[row].event; })) {
    throw DataError(
        {.cause = Cause::unclear_status,
         .text = fmt::format("no status is an event: all {} times are censored", known.size()),
         .remedy = "check which status means the event"});
  }
  return known;
}

}  // namespace manyview::dataset
