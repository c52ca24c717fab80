#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

/// The seconds that one call of `work` takes: the best of five means, each over 50 ms.
template <class Work>
double seconds_for(const Work& work) {
  using Clock = std::chrono::steady_clock;
  double best = std::numeric_limits<double>::infinity();
  for (int round = 0; round < 5; ++round) {
    const auto start = Clock::now();
    std::chrono::duration<double> elapsed{};
    int calls = 0;
    for (; elapsed.count() < 0.05; ++calls, elapsed = Clock::now() - start) work();
    best = std::min(best, elapsed.count() / calls);
  }
  return best;
}
