#pragma once

#include <string>

#include "io/formats/array.hpp"
#include "manyview/error.hpp"
#include "manyview/write.hpp"

namespace manyview::io {

/// Thrown for a sound .npy array that is neither a matrix nor a vector of numbers or text.
class UnusableArray : public InputError {
 public:
  using InputError::InputError;
};

[[nodiscard]] Array parse_npy(const Bytes& bytes, const std::string& where);

}  // namespace manyview::io
