// The plans of eager calls. Each thread has its own cache for each runtime, so a repeated call
// takes no lock.
#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "core/dispatch/signature.hpp"
#include "core/plan/frame.hpp"

namespace opdock::core {

struct CallPlan {
  explicit CallPlan(std::unique_ptr<Plan> built)
      : has_targets(built->given_count > built->input_count),
        plan(std::move(built)),
        frame(*plan) {}

  std::vector<uint64_t> key;
  bool is_running = false;  // A kernel may call ops, and so come back to the cache.
  bool has_targets;
  std::optional<size_t> written_input;
  std::unique_ptr<const Plan> plan;
  Frame frame;
};

class PlanCache {
 public:
  static constexpr int kSetBits = 8;
  static constexpr size_t kWays = 4;
  static constexpr size_t kMaxBytes = size_t{256} << 20;  // Beside the newest plan's.

  /// The calling thread's.
  static PlanCache& local(Runtime& runtime) {
    const LastUsed& last = last_used;
    return last.runtime == runtime.id() ? *last.cache : switch_to(runtime);
  }

  [[gnu::always_inline]] CallPlan* find(const Signature& signature) {
    const uint64_t hash = signature.hash();
    for (Entry& entry : set_for(hash)) {
      if (entry.hash == hash && entry.plan && !entry.plan->is_running &&
          same_words(entry.plan->key, signature.words())) {
        entry.last_use = ++clock_;
        return entry.plan.get();
      }
    }
    return nullptr;
  }

  /// Takes the plan, in place of its set's least recently used, unless all of those are running.
  /// The least recently used of any set then go, until the others are within `kMaxBytes`.
  void insert(const Signature& signature, std::unique_ptr<CallPlan>& plan);

 private:
  class Loans;

  struct LastUsed {
    uint64_t runtime;
    PlanCache* cache;
    bool thread_is_ending;
  };

  // Apart from the thread's loans, whose destructor would cost a check at each use.
  static constinit inline thread_local LastUsed last_used{};

  static PlanCache& switch_to(Runtime& runtime);

  struct Entry {
    uint64_t hash = 0;
    uint64_t last_use = 0;
    std::unique_ptr<CallPlan> plan;
  };

  /// Drops plans that are not running until the cache holds at most so many bytes.
  void shrink_to(size_t bytes);
  void drop(Entry& entry);

  /// A loop, since keys are a few words long and a call of memcmp would cost more.
  static bool same_words(std::span<const uint64_t> left, std::span<const uint64_t> right) {
    return std::ranges::equal(left, right,
                              [](uint64_t first, uint64_t second) { return first == second; });
  }

  std::array<Entry, kWays>& set_for(uint64_t hash) { return sets_[hash >> (64 - kSetBits)]; }

  std::array<std::array<Entry, kWays>, size_t{1} << kSetBits> sets_;
  uint64_t clock_ = 0;
  size_t bytes_ = 0;
};

/// All of one runtime's caches. A thread borrows one, and gives it back when it ends.
class PlanCaches {
 public:
  PlanCache* borrow();
  void give_back(PlanCache* cache);
  /// For the runtime's end. Threads may still give back what they borrowed.
  void clear();

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<PlanCache>> all_;
  std::vector<PlanCache*> idle_;
};

}  // namespace opdock::core
