#pragma once

#include <cstddef>
#include <vector>

#include "platform/system.hpp"

namespace manyview {

/// An empty vector with this capacity, in huge pages where the system has them. With small pages,
/// the faults of a fresh gigabyte take longer than reading it from a file.
template <class T>
[[nodiscard]] std::vector<T> with_room_for(std::size_t count) {
  std::vector<T> values;
  values.reserve(count);
  platform::advise_huge_pages(values.data(), count * sizeof(T));
  return values;
}

}  // namespace manyview
