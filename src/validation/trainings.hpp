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
  Trainings(const Run& run, std::string stage);
  Trainings(const Trainings&) = delete;
  Trainings& operator=(const Trainings&) = delete;

  /// How to run training `index` of `count`. Each would repeat the others' warnings with its own
  /// figures, so only the first that has any is heard.
  [[nodiscard]] Run run(std::size_t index, std::size_t count);

  void warn(const std::string& text);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  const Run& run_;
  std::string stage_;
  std::vector<std::string> warnings_;
  std::optional<std::size_t> heard_;
};

}  // namespace manyview::validation
