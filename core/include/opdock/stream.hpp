#pragma once

#include "opdock/context.hpp"

namespace opdock {

/// A queue of work on a device. Calls go to it while `Using` its context. Two streams run side by
/// side, except that a call waits for the other stream where it uses a tensor that was made there.
class Stream {
 public:
  explicit Stream(Context device) : context_(*device.get()), is_own_(true) {
    check(api().stream_new(device.get(), &context_.stream));
  }

  /// The embedder's own, such as a cudaStream_t. It must outlive the tensors that are made on it.
  Stream(Context device, void* handle) : context_(*device.get()), is_own_(false) {
    context_.stream = handle;
  }

  ~Stream() {
    if (is_own_) {
      api().stream_release(&context_, context_.stream);
    }
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  Context context() const { return &context_; }
  void* handle() const { return context_.stream; }
  void synchronize() const { context().synchronize(); }
  /// Work given to this stream from now on waits for the work already on `other`.
  void wait(const Stream& other) const { check(api().stream_wait(&context_, other.handle())); }

 private:
  od_context context_;
  bool is_own_;
};

}  // namespace opdock
