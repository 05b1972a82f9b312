// The host's threads, as oneDNN's thread pool.
#pragma once

#include <oneapi/dnnl/dnnl_threadpool.hpp>

#include "opdock/plugin.hpp"

namespace opdock::onednn {

class HostPool final : public dnnl::threadpool_interop::threadpool_iface {
 public:
  explicit HostPool(const CallBase& call) : call_(&call) {}

  /// The pool serves one call at a time.
  void serve(const CallBase& call) { call_ = &call; }

  int get_num_threads() const override { return call_->thread_count(); }
  bool get_in_parallel() const override { return is_looping_; }
  uint64_t get_flags() const override { return 0; }
  void wait() override {}

  void parallel_for(int count, const std::function<void(int, int)>& body) override {
    // oneDNN starts no loop within a loop, so only the calling thread writes the flag.
    is_looping_ = true;
    call_->parallel_for(count, [&](int64_t task, int /*worker*/) { body(task, count); });
    is_looping_ = false;
  }

 private:
  const CallBase* call_;
  bool is_looping_ = false;
};

}  // namespace opdock::onednn
