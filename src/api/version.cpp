#include "manyview/run.hpp"

namespace manyview {

std::string_view version() { return MANYVIEW_VERSION; }

}  // namespace manyview
