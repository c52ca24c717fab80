#include "base/limits.hpp"

#include <gtest/gtest.h>

#include <type_traits>

#include "manyview/error.hpp"

namespace manyview {
namespace {

TEST(Limits, ALackOfMemoryIsNoFaultOfTheInput) {
  static_assert(!std::is_base_of_v<InputError, OutOfMemory>);
  EXPECT_NO_THROW(require_memory(2e7, "a small job"));
  EXPECT_THROW(require_memory(1e18, "a huge job"), OutOfMemory);
}

}  // namespace
}  // namespace manyview
