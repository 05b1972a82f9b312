// What a kernel written in C++ is given: `Setup` once for a signature, and `Call` for each run.
#pragma once

#include <atomic>
#include <exception>
#include <span>
#include <string_view>

#include "opdock/status.hpp"
#include "opdock/value.hpp"

namespace opdock {

/// Lets dispatch go elsewhere. For a kernel's constructor, if its manifest says `may_decline`.
template <class... Parts>
[[noreturn]] void decline(const Parts&... reason) {
  fail(OD_DECLINED, reason...);
}

/// The part of a call that preparing and running share.
class CallBase {
 public:
  explicit CallBase(const od_call& call) : call_(call) {}

  const od_call& raw() const { return call_; }

  /// Pass these to the op's class in <opdock/args/FAMILY.hpp> to read them by name.
  std::span<const od_value> args() const { return {call_.args, call_.arg_count}; }
  TensorView input(size_t index) const { return tensor_of(call_.args[index]); }
  /// Null if the call does not want this output.
  TensorView output(size_t index) const { return call_.outputs[index]; }
  int thread_count() const { return call_.thread_count; }

  /// The object that `Kernels::emplace_instance` made for this runtime.
  template <class T>
  T& instance() const {
    return *static_cast<T*>(call_.instance);
  }

  /// Runs `body(task, worker)` for each task below `count` on the host's threads, where `worker` is
  /// below `thread_count()`. If tasks throw, one of their exceptions is thrown here.
  template <class Body>
  void parallel_for(int64_t count, const Body& body) const {
    if (count == 1) {
      body(int64_t{0}, 0);
      return;
    }
    struct Loop {
      const Body& body;
      std::atomic_flag failed{};
      std::exception_ptr error{};
    } loop{body};
    const od_task task = [](void* user, int64_t index, int32_t worker) {
      auto& running = *static_cast<Loop*>(user);
      try {
        running.body(index, worker);
      } catch (...) {
        if (!running.failed.test_and_set()) {
          running.error = std::current_exception();
        }
      }
    };
    api().parallel_for(&call_, count, task, &loop);
    if (loop.error) {
      std::rethrow_exception(loop.error);
    }
  }

 private:
  const od_call& call_;
};

/// A signature to prepare for. Only constant tensors have data, and scalars may differ in each run.
class Setup : public CallBase {
 public:
  Setup(const od_call& call, od_prepared& prepared) : CallBase(call), prepared_(prepared) {}

  /// Adds room to each run's scratch memory, and gives the offset to pass to `Call::scratch`.
  size_t reserve_scratch(size_t bytes) {
    constexpr size_t kAlignment = 64;
    const size_t offset = prepared_.scratch_bytes;
    prepared_.scratch_bytes += (bytes + kAlignment - 1) / kAlignment * kAlignment;
    return offset;
  }

  /// The packed form of a constant operand: `bytes` bytes, which `fill(TensorView)` writes the
  /// first time that this constant is asked for with this key. It outlives the kernel.
  template <class Fill>
  TensorView pack(TensorView constant, std::string_view key, size_t bytes, Fill fill) const {
    const od_packing packing{
        .struct_size = sizeof(packing),
        .key = key.data(),
        .key_bytes = key.size(),
        .bytes = bytes,
        .fill =
            [](void* user, const od_tensor* packed) {
              return guarded([&] { (*static_cast<Fill*>(user))(TensorView(packed)); });
            },
        .user = &fill};
    const od_tensor* packed = nullptr;
    check(api().pack_constant(&raw(), constant.get(), &packing, &packed));
    return packed;
  }

 private:
  od_prepared& prepared_;
};

/// One run of a kernel.
class Call : public CallBase {
 public:
  using CallBase::CallBase;
  using CallBase::input;
  using CallBase::output;

  /// The elements of a contiguous CPU operand.
  template <class T>
  std::span<const T> input(size_t index) const {
    return elements<const T>(input(index));
  }

  template <class T>
  std::span<T> output(size_t index) const {
    return elements<T>(output(index));
  }

  /// CPU memory that `Setup::reserve_scratch` asked for, aligned to 64 bytes.
  template <class T = std::byte>
  T* scratch(size_t offset) const {
    return static_cast<T*>(
        static_cast<void*>(static_cast<std::byte*>(raw().scratch->data) + offset));
  }

  /// Makes an output whose size depends on data.
  TensorView allocate_output(size_t index, const Dims& sizes) const {
    od_tensor* tensor = nullptr;
    check(api().output_allocate(&raw(), index, sizes.data(), sizes.size(), &tensor));
    return tensor;
  }

 private:
  template <class T>
  static std::span<T> elements(TensorView tensor) {
    if (!tensor || tensor.dtype() != dtype_of<std::remove_const_t<T>> || !tensor.is_contiguous()) {
      fail(OD_FAILED, "the kernel asked for a contiguous ", dtype_of<std::remove_const_t<T>>,
           " tensor that its manifest does not ensure");
    }
    return {tensor.data<T>(), static_cast<size_t>(tensor.count())};
  }
};

}  // namespace opdock
