#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace manyview {

struct Progress {
  std::string_view stage{};
  double fraction = 0;  ///< Of this stage, from 0 to 1.
};

enum class Severity { note, warning };

struct Diagnostic;
/// A front end's own words for how to fix a problem, or nothing where the general ones serve.
using Remedies = std::string (*)(const Diagnostic&);

/// How a call runs. Nothing here changes its result. Callbacks run on the calling thread.
struct Run {
  std::size_t threads = 0;  ///< 0 uses every core that the process may use.
  std::function<bool(const Progress&)> on_progress{};  ///< Return false to cancel.
  std::function<void(Severity, std::string_view)> on_message{};
  Remedies remedies = nullptr;  ///< For notes and warnings. The caller words a `DataError`.
};

/// The library's version, such as "0.1.0".
[[nodiscard]] std::string_view version();

/// The instruction set in use, such as "AVX2". The environment variable MANYVIEW_SIMD forces one.
[[nodiscard]] std::string_view simd_target();

}  // namespace manyview
