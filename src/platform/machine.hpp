#pragma once

#include <cstddef>

namespace manyview::platform {

/// The bytes that the machine, its container and the process's own limits allow.
[[nodiscard]] double usable_memory();

/// The cores that the process may run on, or fewer under a quota of CPU time. At least one.
[[nodiscard]] std::size_t usable_cores();

/// Asks for huge pages behind this memory, where the system has them.
void advise_huge_pages(void* start, std::size_t bytes);

}  // namespace manyview::platform
