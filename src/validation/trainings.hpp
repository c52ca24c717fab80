#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/messages.hpp"

namespace manyview::validation {

/// Shows many trainings to the caller as one stage, and keeps the warnings for the result.
class Trainings {
 public:
  /// `warnings` are those that the caller has heard already.
  Trainings(const Run& run, std::string stage, std::vector<std::string> warnings = {});
  Trainings(const Trainings&) = delete;
  Trainings& operator=(const Trainings&) = delete;

  /// How to run training `index` of `count`. Each would repeat the others' warnings with its own
  /// figures, so only the first that has any is heard, and the notes of the very first.
  [[nodiscard]] Run run(std::size_t index, std::size_t count);

  /// How to run what comes before the trainings.
  [[nodiscard]] Run preparation() { return run(0, 1); }

  void warn(const std::string& text);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  const Run& run_;
  std::string stage_;
  std::vector<std::string> warnings_;
  std::optional<std::size_t> heard_;
};

}  // namespace manyview::validation
