#include "plugins/device/faults.hpp"

#include <utility>

namespace opdock::device {
namespace {

/// As in source/common.cl.
struct Fault {
  enum Kind : int64_t { none, truncate_div, floor_divide, pow, gather } kind;
  int64_t value;
  int64_t size;
};

}  // namespace

Faults::~Faults() {
  for (const auto& [queue, record] : records_) {
    api().error_release(guarded([&] { backend_.release(queue.device, {&record.handle, 1}); }));
  }
}

void* Faults::handle(Queue queue) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = records_.find(queue); found != records_.end()) {
    return found->second.handle;
  }
  void* const handle = backend_.allocate(queue.device, sizeof(Fault));
  if (handle == nullptr) {
    fail(OD_OUT_OF_MEMORY, "device ", queue.device, " has no memory left");
  }
  records_[queue].handle = handle;
  clear(queue, handle);
  return handle;
}

void Faults::watch(Queue queue) {
  const std::scoped_lock lock(mutex_);
  records_.at(queue).is_watched = true;
}

void Faults::raise(Queue queue) {
  std::unique_lock lock(mutex_);
  const auto found = records_.find(queue);
  if (found == records_.end() || !std::exchange(found->second.is_watched, false)) {
    return;
  }
  void* const handle = found->second.handle;
  lock.unlock();
  Fault fault{};
  backend_.copy(queue, OD_DEVICE_TO_HOST, {&fault, 0}, {handle, 0}, sizeof(fault));
  if (fault.kind == Fault::none) {
    return;
  }
  clear(queue, handle);
  constexpr std::string_view kEarlier = "an earlier call failed on the device: ";
  if (fault.kind == Fault::gather) {
    fail(OD_OUT_OF_RANGE, kEarlier, "gather: index ", fault.value,
         " is out of range for an axis of size ", fault.size);
  }
  if (fault.kind == Fault::pow) {
    fail(OD_DIVISION_BY_ZERO, kEarlier, "pow: the integer 0 cannot be raised to the power ",
         fault.value);
  }
  fail(OD_DIVISION_BY_ZERO, kEarlier,
       fault.kind == Fault::floor_divide ? "floor_divide" : "truncate_div",
       ": integer division by zero");
}

void Faults::clear(Queue queue, void* handle) {
  Fault none{};
  backend_.copy(queue, OD_HOST_TO_DEVICE, {handle, 0}, {&none, 0}, sizeof(none));
}

}  // namespace opdock::device
