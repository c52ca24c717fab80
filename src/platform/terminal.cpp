#include "manyview/terminal.hpp"

#include "platform/system.hpp"

namespace manyview {

bool stderr_is_terminal() { return platform::is_terminal(stderr); }

}  // namespace manyview
