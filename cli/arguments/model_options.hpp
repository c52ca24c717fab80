#pragma once

#include <vector>

#include "arguments/command.hpp"
#include "manyview/option_list.hpp"

namespace manyview::cli {

inline constexpr const char* model_heading =
    "Model (defaults depend on the preset and on the size of the data)";

/// A flag for each of the library's options, which writes to the struct that the list is bound to.
[[nodiscard]] std::vector<Option> flags_of(const options::List& list, bool for_training = false);

}  // namespace manyview::cli
