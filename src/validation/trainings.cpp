#include "validation/trainings.hpp"

#include <algorithm>
#include <utility>

#include "base/messages.hpp"

namespace manyview::validation {

Trainings::Trainings(const Run& run, std::string stage, std::vector<std::string> warnings)
    : run_(run), stage_(std::move(stage)), warnings_(std::move(warnings)) {}

Run Trainings::run(std::size_t index, std::size_t count) {
  const double fraction = static_cast<double>(index) / static_cast<double>(count);
  const auto on_progress = [=, this](const Progress&) {
    return !run_.on_progress || run_.on_progress({stage_, fraction});
  };
  const auto on_message = [=, this](Severity severity, std::string_view text) {
    const std::string placed =
        count == 1 ? std::string(text)
                   : fmt::format("in training {} of {}: {}", index + 1, count, text);
    if (severity == Severity::note && index == 0) note(run_, "{}", placed);
    if (severity == Severity::note || heard_.value_or(index) != index) return;
    if (count > 1) heard_ = index;
    warn(placed);
  };
  return {run_.threads, on_progress, on_message};
}

void Trainings::warn(const std::string& text) {
  if (std::ranges::find(warnings_, text) != warnings_.end()) return;
  warnings_.push_back(text);
  manyview::warn(run_, "{}", text);
}

}  // namespace manyview::validation
