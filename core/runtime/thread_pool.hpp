#pragma once

#include <atomic>
#include <memory>

#include "opdock/c/api.h"

namespace opdock::core {

/// Runs one loop at a time, on the calling thread and its workers. A loop that finds the pool busy
/// runs on its caller alone, so no call ever waits for another.
class ThreadPool {
 public:
  static constexpr int kMaxThreads = 1024;

  /// With `external.run` set, the embedder's threads do the work.
  explicit ThreadPool(const od_threads& external);
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  /// Workers start with the first loop that needs them.
  void run(int threads, int64_t count, od_task task, void* user) noexcept;

  /// OPDOCK_NUM_THREADS, or else the number of processors that this process may use.
  static int default_thread_count();

 private:
  class Team;

  bool gather_team(int threads) noexcept;
  void forget_team_after_fork();

  od_threads external_;
  std::atomic<bool> busy_ = false;
  std::unique_ptr<Team> team_;
  int forks_seen_ = 0;
};

}  // namespace opdock::core
