#include <algorithm>
#include <array>

#include "base/messages.hpp"
#include "outcome/outcome.hpp"

namespace manyview {
namespace outcome {

const Kind& class_kind();
const Kind& measurement_kind();
const Kind& survival_kind();

std::span<const Kind* const> kinds() {
  static const std::array all = {&class_kind(), &measurement_kind(), &survival_kind()};
  return all;
}

const Kind& kind_of(std::string_view task) {
  Labels names;
  for (const Kind* kind : kinds()) {
    if (kind->name == task) return *kind;
    names.emplace_back(kind->name);
  }
  refuse("the task is '{}'; choose one of {}", task, quoted_list(names));
}

void add_columns(Result& table, const std::string& prefix, const Labels& names,
                 const Predictions& all, std::span<const float> Prediction::* field) {
  std::vector columns(names.size(), std::vector<float>(all.size()));
  for (std::size_t row = 0; row < all.size(); ++row) {
    const Prediction answer = all[row];
    for (std::size_t k = 0; const float cell : answer.*field) columns[k++][row] = cell;
  }
  for (std::size_t k = 0; k < names.size(); ++k)
    table.columns.push_back({prefix + names[k], std::move(columns[k])});
}

}  // namespace outcome

std::vector<const Task*> tasks() { return {outcome::kinds().begin(), outcome::kinds().end()}; }

const Task& task_named(std::string_view name) { return outcome::kind_of(name); }

const Task* Task::refers(std::string_view option) const {
  const auto takes = [&](const Task* task) {
    return std::ranges::count(task->options, option) > 0;
  };
  const auto other = std::ranges::find_if(outcome::kinds(), takes);
  return takes(this) || other == outcome::kinds().end() ? nullptr : *other;
}

}  // namespace manyview
