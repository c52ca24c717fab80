#include "base/thread_pool.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>

namespace manyview {
namespace {

TEST(ThreadPool, RunsEachTaskOnce) {
  for (const std::size_t threads : {1, 2, 5}) {
    ThreadPool workers(threads);
    for (std::size_t count = 0; count < 200; ++count) {
      std::vector<int> calls(count);
      workers.run(count, [&](std::size_t index, std::size_t) { ++calls[index]; });
      ASSERT_EQ(calls, std::vector(count, 1));
    }
  }
}

TEST(ThreadPool, RethrowsAndCarriesOn) {
  ThreadPool workers(3);
  const auto fail_once = [](std::size_t index, std::size_t) {
    if (index == 7) throw std::logic_error("seven");
  };
  EXPECT_THROW(workers.run(20, fail_once), std::logic_error);
  EXPECT_NO_THROW(workers.run(7, fail_once));
}

TEST(ThreadPool, FlushesDenormalsOnlyInsideTasks) {
  volatile float smallest_normal = std::numeric_limits<float>::min();
  volatile float inside = 1;
  ThreadPool(1).run(1, [&](std::size_t, std::size_t) { inside = smallest_normal / 4; });
  EXPECT_EQ(inside, 0);
  EXPECT_GT(smallest_normal / 4, 0);
}

}  // namespace
}  // namespace manyview
