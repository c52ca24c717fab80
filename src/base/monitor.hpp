#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <thread>

#include "manyview/run.hpp"

namespace manyview {

/// Counts the work of one stage from any thread, and reports it on the thread that made it.
class Monitor {
 public:
  Monitor(const Run& run, std::string stage, double total_work);

  /// Throws `Cancelled` once the callback has asked to stop, or `stop` was called.
  void advance(double work);

  /// Makes every other thread's next `advance` throw.
  void stop() { stopped_ = true; }

 private:
  const Run& run_;
  std::string stage_;
  double total_work_;
  std::thread::id owner_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point next_report_;
  std::atomic<double> done_ = 0;
  std::atomic<bool> stopped_ = false;
};

}  // namespace manyview
