#include "base/monitor.hpp"

#include <algorithm>
#include <utility>

#include "manyview/error.hpp"

namespace manyview {

Monitor::Monitor(const Run& run, std::string stage, double total_work)
    : run_(run), stage_(std::move(stage)), total_work_(std::max(total_work, 1.0)) {
  advance(0);
}

void Monitor::advance(double work) {
  const double done = done_ += work;
  if (run_.on_progress && !stopped_ && std::this_thread::get_id() == owner_) {
    if (const auto now = std::chrono::steady_clock::now(); now >= next_report_) {
      next_report_ = now + std::chrono::milliseconds(50);
      if (!run_.on_progress({stage_, std::min(done / total_work_, 1.0)})) stop();
    }
  }
  if (stopped_) throw Cancelled();
}

}  // namespace manyview
