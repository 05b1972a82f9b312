#include "core/runtime/thread_pool.hpp"

#include <pthread.h>
#include <sched.h>

#include <charconv>
#include <chrono>
#include <cstdlib>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "opdock/error.hpp"

namespace opdock::core {
namespace {

// Long enough to bridge the gaps between a model's kernels, or a script's calls.
constexpr auto kSpinTime = std::chrono::microseconds(400);

std::atomic<int> forks = 0;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// Spins briefly, then gives the processor to whoever else wants it. False if `done` does not hold
/// yet.
template <class Done>
bool spin_once(const Done& done) {
  constexpr int kSpins = 256;
  for (int spin = 0; spin < kSpins; ++spin) {
    if (done()) {
      return true;
    }
    relax();
  }
  std::this_thread::yield();
  return false;
}

void run_alone(int64_t count, od_task task, void* user) {
  for (int64_t index = 0; index < count; ++index) {
    task(user, index, 0);
  }
}

}  // namespace

class ThreadPool::Team {
 public:
  explicit Team(int threads) : shares_(threads) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  ~Team() {
    stopping_ = true;
    ++generation_;
    generation_.notify_all();
  }

  void start() {
    for (int worker = 1; worker < size(); ++worker) {
      workers_.emplace_back([this, worker] { serve(worker); });
    }
  }

  int size() const { return static_cast<int>(shares_.size()); }

  void run(int64_t count, od_task task, void* user) {
    // A worker gets the same part of each loop, which its cache may still hold.
    const int64_t each = count / size();
    const int64_t extra = count % size();
    for (int64_t worker = 0; worker < size(); ++worker) {
      const int64_t first = (worker * each) + std::min(worker, extra);
      shares_[worker].next.store(first, std::memory_order_relaxed);
      shares_[worker].end = first + each + (worker < extra ? 1 : 0);
    }
    task_ = task;
    user_ = user;
    gate_.store(kOpen, std::memory_order_release);
    ++generation_;
    if (sleepers_ > 0) {
      generation_.notify_all();
    }
    work(0);
    // A worker that has not come in by now is not waited for.
    gate_.fetch_and(~kOpen, std::memory_order_acq_rel);
    while (!spin_once([this] { return gate_.load(std::memory_order_acquire) == 0; })) {
    }
  }

 private:
  struct alignas(64) Share {
    std::atomic<int64_t> next = 0;
    int64_t end = 0;
  };

  static constexpr uint32_t kOpen = 1U << 31;

  /// Does the worker's own share, and then what is left of the others'.
  void work(int worker) {
    for (int turn = 0; turn < size(); ++turn) {
      Share& share = shares_[(worker + turn) % size()];
      while (share.next.load(std::memory_order_relaxed) < share.end) {
        const int64_t index = share.next.fetch_add(1, std::memory_order_relaxed);
        if (index < share.end) {
          task_(user_, index, worker);
        }
      }
    }
  }

  bool enter() {
    uint32_t gate = gate_.load(std::memory_order_relaxed);
    while ((gate & kOpen) != 0) {
      if (gate_.compare_exchange_weak(gate, gate + 1, std::memory_order_acquire)) {
        return true;
      }
    }
    return false;
  }

  void await_loop(uint32_t seen) {
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    while (!spin_once([&] { return generation_.load(std::memory_order_relaxed) != seen; })) {
      if (std::chrono::steady_clock::now() > deadline) {
        ++sleepers_;
        generation_.wait(seen);
        --sleepers_;
      }
    }
  }

  void serve(int worker) {
    pthread_setname_np(pthread_self(), "opdock");
    for (uint32_t seen = generation_; !stopping_; seen = generation_) {
      if (enter()) {
        work(worker);
        gate_.fetch_sub(1, std::memory_order_release);
      }
      await_loop(seen);
    }
  }

  std::vector<Share> shares_;
  alignas(64) std::atomic<uint32_t> generation_ = 0;
  std::atomic<uint32_t> gate_ = 0;  // kOpen while workers may come in, plus the number that are in.
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> stopping_ = false;
  od_task task_ = nullptr;
  void* user_ = nullptr;
  std::vector<std::jthread> workers_;  // Last, so that they are joined first.
};

ThreadPool::ThreadPool(const od_threads& external) : external_(external) {
  [[maybe_unused]] static const int kRegistered = pthread_atfork(nullptr, nullptr, [] { ++forks; });
}

ThreadPool::~ThreadPool() { forget_team_after_fork(); }

void ThreadPool::run(int threads, int64_t count, od_task task, void* user) noexcept {
  if (threads <= 1 || count <= 1 || busy_.exchange(true, std::memory_order_acquire)) {
    run_alone(count, task, user);
    return;
  }
  if (external_.run != nullptr) {
    external_.run(external_.user, count, task, user);
  } else if (gather_team(threads)) {
    team_->run(count, task, user);
  } else {
    run_alone(count, task, user);
  }
  busy_.store(false, std::memory_order_release);
}

bool ThreadPool::gather_team(int threads) noexcept {
  forget_team_after_fork();
  if (team_ && team_->size() == threads) {
    return true;
  }
  try {
    team_ = std::make_unique<Team>(threads);
    team_->start();
  } catch (const std::exception&) {
    // The threads that did start take the shares of those that the system refused.
    return team_ && team_->size() == threads;
  }
  return true;
}

void ThreadPool::forget_team_after_fork() {
  // A child process has none of the workers, and joining them would never end.
  const int count = forks.load(std::memory_order_relaxed);
  if (std::exchange(forks_seen_, count) != count) {
    [[maybe_unused]] const Team* abandoned = team_.release();
  }
}

int ThreadPool::default_thread_count() {
  const char* variable = std::getenv("OPDOCK_NUM_THREADS");
  const std::string_view digits = variable != nullptr ? variable : "";
  if (digits.empty()) {
    cpu_set_t allowed;
    // The call fails only on a machine with more processors than the set holds.
    return sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : kMaxThreads;
  }
  int count = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
  require(error == std::errc() && end == digits.end() && count >= 1 && count <= kMaxThreads,
          "OPDOCK_NUM_THREADS must be from 1 to ", kMaxThreads, ", not \"", digits, "\"");
  return count;
}

}  // namespace opdock::core
