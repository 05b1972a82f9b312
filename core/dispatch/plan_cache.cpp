#include "core/dispatch/plan_cache.hpp"

#include <algorithm>
#include <ranges>

namespace opdock::core {
namespace {

/// Its constants, and its larger records, which count where a call has thousands of steps.
size_t held_bytes(const Plan& plan) {
  return plan.own_bytes + (plan.steps.size() * sizeof(Step)) + (plan.slots.size() * sizeof(Slot));
}

}  // namespace

class PlanCache::Loans {
 public:
  Loans() = default;
  Loans(const Loans&) = delete;
  Loans& operator=(const Loans&) = delete;

  ~Loans() {
    last_used = {.runtime = 0, .cache = nullptr, .thread_is_ending = true};
    for (const Loan& loan : loans_) {
      if (const auto lender = loan.lender.lock()) {
        lender->give_back(loan.cache);
      }
    }
  }

  PlanCache* from(Runtime& runtime) {
    std::erase_if(loans_, [](const Loan& loan) { return loan.lender.expired(); });
    const auto found = std::ranges::find(loans_, runtime.id(), &Loan::runtime);
    return found != loans_.end() ? found->cache
                                 : loans_
                                       .emplace_back(Loan{runtime.id(), runtime.plan_caches(),
                                                          runtime.plan_caches()->borrow()})
                                       .cache;
  }

 private:
  struct Loan {
    uint64_t runtime;
    std::weak_ptr<PlanCaches> lender;
    PlanCache* cache;
  };

  std::vector<Loan> loans_;
};

[[gnu::noinline]] PlanCache& PlanCache::switch_to(Runtime& runtime) {
  thread_local Loans loans;
  // A call from a later destructor of the thread keeps its cache until the runtime ends.
  last_used.cache =
      last_used.thread_is_ending ? runtime.plan_caches()->borrow() : loans.from(runtime);
  last_used.runtime = runtime.id();
  return *last_used.cache;
}

void PlanCache::insert(const Signature& signature, std::unique_ptr<CallPlan>& plan) {
  const auto rank = [](const Entry& entry) {
    return std::pair(entry.plan && entry.plan->is_running, entry.last_use);
  };
  Entry& oldest = *std::ranges::min_element(set_for(signature.hash()), {}, rank);
  if (!rank(oldest).first) {
    plan->key.assign(signature.words().begin(), signature.words().end());
    drop(oldest);
    shrink_to(kMaxBytes);
    bytes_ += held_bytes(*plan->plan);
    oldest = {signature.hash(), ++clock_, std::move(plan)};
  }
}

void PlanCache::shrink_to(size_t bytes) {
  const auto age = [](const Entry& entry) {
    return entry.plan && !entry.plan->is_running ? entry.last_use : UINT64_MAX;
  };
  while (bytes_ > bytes) {
    auto entries = sets_ | std::views::join;
    Entry& oldest = *std::ranges::min_element(entries, {}, age);
    if (age(oldest) == UINT64_MAX) {
      return;
    }
    drop(oldest);
  }
}

void PlanCache::drop(Entry& entry) {
  if (const Entry dropped = std::exchange(entry, {}); dropped.plan) {
    bytes_ -= held_bytes(*dropped.plan->plan);
  }
}

PlanCache* PlanCaches::borrow() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) {
    idle_.reserve(all_.size() + 1);  // So that giving back, in a destructor, cannot fail.
    return all_.emplace_back(std::make_unique<PlanCache>()).get();
  }
  PlanCache* cache = idle_.back();
  idle_.pop_back();
  return cache;
}

void PlanCaches::give_back(PlanCache* cache) {
  const std::scoped_lock lock(mutex_);
  idle_.push_back(cache);
}

void PlanCaches::clear() {
  const std::scoped_lock lock(mutex_);
  all_.clear();
}

}  // namespace opdock::core
