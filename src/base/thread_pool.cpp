#include "base/thread_pool.hpp"

#include <chrono>
#include <utility>

#include "platform/processor.hpp"
#include "platform/system.hpp"

namespace manyview {
namespace {

// Phases of a training step are microseconds apart, far less than a sleep and a wake-up take.
// Yielding instead would hand the core to any other busy process for a whole time slice.
constexpr int spins_before_sleep = 20'000;

}  // namespace

std::size_t thread_count(const Run& run) {
  constexpr std::size_t most = 256;
  return std::min(run.threads > 0 ? run.threads : platform::usable_cores(), most);
}

ThreadPool::ThreadPool(std::size_t threads, Monitor* monitor)
    : monitor_(monitor), cursors_(std::max<std::size_t>(threads, 1)) {
  try {
    for (std::size_t worker = 1; worker < size(); ++worker) {
      helpers_.emplace_back([this, worker] { serve(worker); });
    }
  } catch (...) {
    dismiss();
    throw;
  }
}

ThreadPool::~ThreadPool() { dismiss(); }

// Not `std::atomic::wait`, which loses wake-ups in libstdc++ where the system has no futex.
void ThreadPool::wake_helpers() {
  {
    const std::scoped_lock lock(sleep_);
    ++generation_;
  }
  woken_.notify_all();
}

void ThreadPool::dismiss() {
  dismissed_ = true;
  wake_helpers();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::dispatch(const Job& job) {
  if (size() == 1 || job.count <= 1) {
    [[maybe_unused]] const platform::FlushDenormals flush;
    for (std::size_t index = 0; index < job.count; ++index) job.call(job.task, index, 0);
    return;
  }
  job_ = job;
  for (std::size_t worker = 0; worker < size(); ++worker) cursors_[worker].next = worker;
  open_ = true;
  wake_helpers();
  work(0);
  open_ = false;  // a helper that wakes late finds the job closed, so nobody waits for it
  await_helpers();
  if (failed_) {
    failed_ = false;
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
}

void ThreadPool::serve(std::size_t worker) {
  for (std::uint32_t seen = 0; !dismissed_;) {
    for (int spins = 0; generation_ == seen && spins < spins_before_sleep; ++spins)
      platform::relax();
    if (generation_ == seen) {
      std::unique_lock lock(sleep_);
      woken_.wait(lock, [&] { return generation_ != seen; });
    }
    seen = generation_;
    ++helpers_inside_;
    if (open_) work(worker);
    --helpers_inside_;
  }
}

// Each worker takes its own stride of the indices first, then what the others have left.
void ThreadPool::work(std::size_t worker) {
  [[maybe_unused]] const platform::FlushDenormals flush;
  try {
    for (std::size_t offset = 0; offset < size(); ++offset) {
      std::atomic<std::size_t>& next = cursors_[(worker + offset) % size()].next;
      while (!failed_ && next < job_.count) {
        const std::size_t index = next.fetch_add(size());
        if (index < job_.count) job_.call(job_.task, index, worker);
      }
    }
  } catch (...) {
    record_failure();
  }
}

void ThreadPool::await_helpers() {
  for (int spins = 0; helpers_inside_ > 0;) {
    if (spins < spins_before_sleep) {
      platform::relax();
      ++spins;
      continue;
    }
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    try {
      if (monitor_ != nullptr && !failed_) monitor_->advance(0);
    } catch (...) {
      record_failure();
    }
  }
}

void ThreadPool::record_failure() {
  if (!failed_.exchange(true)) failure_ = std::current_exception();
  if (monitor_ != nullptr) monitor_->stop();
}

void parallel_for(const Run& run, std::string stage, std::size_t count,
                  const std::function<void(std::size_t)>& task) {
  parallel_chunks(run, std::move(stage), count, 1, [&](std::size_t i, std::size_t) { task(i); });
}

void parallel_chunks(const Run& run, std::string stage, std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  Monitor monitor(run, std::move(stage), static_cast<double>(count));
  ThreadPool workers(std::min(thread_count(run), (count + chunk - 1) / chunk), &monitor);
  workers.run_chunks(count, chunk, [&](std::size_t begin, std::size_t end, std::size_t) {
    task(begin, end);
    monitor.advance(static_cast<double>(end - begin));
  });
}

}  // namespace manyview
