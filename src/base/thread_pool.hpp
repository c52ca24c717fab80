#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/monitor.hpp"

namespace manyview {

/// `Run::threads`, with 0 resolved to the cores that the process may use.
[[nodiscard]] std::size_t thread_count(const Run& run);

/// The calling thread and its helpers, for the length of one call: nothing survives to a fork.
///
/// Every task runs with denormals flushed to zero; the caller gets its own setting back.
class ThreadPool {
 public:
  /// While the caller waits for long tasks, it keeps `monitor` reporting.
  explicit ThreadPool(std::size_t threads, Monitor* monitor = nullptr);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] std::size_t size() const { return cursors_.size(); }

  /// Calls `task(index, worker)` for each index below `count`, and rethrows the first exception.
  /// A worker prefers the same indices in every call, so their data stay in its cache.
  template <class Task>
  void run(std::size_t count, const Task& task) {
    dispatch({count, &task, [](const void* erased, std::size_t index, std::size_t worker) {
                (*static_cast<const Task*>(erased))(index, worker);
              }});
  }

  /// Calls `task(begin, end, worker)` for consecutive ranges of at most `chunk` indices.
  template <class Task>
  void run_chunks(std::size_t count, std::size_t chunk, const Task& task) {
    run((count + chunk - 1) / chunk, [&](std::size_t index, std::size_t worker) {
      task(index * chunk, std::min(count, (index + 1) * chunk), worker);
    });
  }

 private:
  struct Job {
    std::size_t count;
    const void* task;
    void (*call)(const void*, std::size_t, std::size_t);
  };
  struct alignas(64) Cursor {
    std::atomic<std::size_t> next = 0;
  };

  void dispatch(const Job& job);
  void serve(std::size_t worker);
  void work(std::size_t worker);
  void await_helpers();
  void record_failure();
  void wake_helpers();
  void dismiss();

  Monitor* monitor_;
  Job job_{};
  std::vector<Cursor> cursors_;
  std::mutex sleep_;
  std::condition_variable woken_;
  alignas(64) std::atomic<std::uint32_t> generation_ = 0;
  std::atomic<bool> open_ = false;
  std::atomic<bool> dismissed_ = false;
  std::atomic<bool> failed_ = false;
  alignas(64) std::atomic<std::size_t> helpers_inside_ = 0;
  std::exception_ptr failure_;
  std::vector<std::thread> helpers_;
};

/// Calls `task(index)` for each index below `count` on the run's threads, as one stage of progress.
void parallel_for(const Run& run, std::string stage, std::size_t count,
                  const std::function<void(std::size_t)>& task);

/// The same with `task(begin, end)`, for consecutive ranges of at most `chunk` indices.
void parallel_chunks(const Run& run, std::string stage, std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& task);

}  // namespace manyview
