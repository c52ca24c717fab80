#pragma once

#include <memory>
#include <vector>

namespace manyview::platform {

#ifdef _WIN32
void keep_until_thread_ends(std::shared_ptr<void> object);
#else
inline void keep_until_thread_ends(std::shared_ptr<void> object) {
  thread_local std::vector<std::shared_ptr<void> > kept;
  kept.push_back(std::move(object));
}
#endif

/// For `thread_local auto& space = per_thread<T>();`. A plain `thread_local T` will not do, since
/// mingw-w64 frees its memory before it runs its destructor (GCC bug 83562).
template <class T, class... Arguments>
[[nodiscard]] T& per_thread(Arguments... arguments) {
  const auto object = std::make_shared<T>(arguments...);
  keep_until_thread_ends(object);
  return *object;
}

}  // namespace manyview::platform
