#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/rows.hpp"
#include "manyview/outcomes.hpp"

// Outcomes that are not classes: from the cells of a table, and whether they can be learnt.
namespace manyview::dataset {

/// Says where a row's cell is, for a message.
using Place = std::function<std::string(std::size_t row)>;

/// An empty cell is NaN. Refuses one that is no finite number.
[[nodiscard]] std::vector<double> to_numbers(const Labels& cells, const Place& place);

/// A status is 1 or 0, true or false, yes or no, dead or deceased, alive or living, in any case and
/// also behind "1:" or "0:". With an `event_value`, that is the event and all else is censored.
/// A row that lacks its time or its status is unknown. Refuses a status that it would have to
/// guess.
[[nodiscard]] std::vector<FollowUp> to_follow_ups(std::span<const double> times,
                                                  const Labels& statuses,
                                                  const std::string& event_value,
                                                  const Place& place);

/// Refuses a status whose name says that it flags the censored, and times that one status lacks.
void require_clear_statuses(const SampleInfo& info, std::span<const FollowUp> follow_ups);

/// Warns of a value that stands for something else, such as 300 for an age over 89. None is NaN.
void warn_of_codes(std::vector<double> values, const Run& run);

/// Those of `rows` whose outcome is known. Refuses outcomes that nothing can be learnt from.
[[nodiscard]] Rows known_rows(std::span<const double> values, const Rows& rows,
                              const Place& place = {});
[[nodiscard]] Rows known_rows(std::span<const FollowUp> follow_ups, const Rows& rows,
                              const Place& place = {});

}  // namespace manyview::dataset
