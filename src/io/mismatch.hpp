#pragma once

#include "base/messages.hpp"

namespace manyview::io {

/// The files are sound, so each can be described alone, and they make no data set together.
class Mismatch : public InputError {
 public:
  template <class... Args>
  explicit Mismatch(fmt::format_string<Args...> text, Args&&... args)
      : InputError(fmt::format(text, std::forward<Args>(args)...)) {}
};

}  // namespace manyview::io
