#include "base/limits.hpp"

#include <fmt/format.h>

#include "manyview/error.hpp"
#include "platform/system.hpp"

namespace manyview {

void require_memory(double bytes, std::string_view job) {
  if (bytes < 1e7) return;
  if (const double ceiling = platform::usable_memory(); bytes > ceiling) {
    throw OutOfMemory(
        fmt::format("{} needs {:.2f} GB of memory, and this process may use {:.2f} GB; "
                    "use fewer rows or columns, or a larger machine",
                    job, bytes / 1e9, ceiling / 1e9));
  }
}

}  // namespace manyview
