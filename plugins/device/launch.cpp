#include "plugins/device/launch.hpp"

#include "plugins/device/platform.hpp"

namespace opdock::device {
namespace {

const od_value& argument_at(const Call& call, const Origin& origin) {
  const od_value& argument = call.args()[origin.position];
  return origin.item < 0 ? argument : argument.as.items[origin.item];
}

const od_tensor* tensor_at(const Call& call, const Origin& origin, TensorView late) {
  switch (origin.kind) {
    case Origin::Kind::argument:
      return argument_at(call, origin).as.tensor;
    case Origin::Kind::output:
      return call.output(origin.position).get();
    case Origin::Kind::scratch:
      return call.raw().scratch;
    default:
      return late.get();
  }
}

}  // namespace

std::array<int64_t, 2> scalar_words(const od_value& scalar, DType dtype) {
  if (is_integer(dtype)) {
    return {scalar.as.integer, 0};
  }
  const auto bits = [&](double part) -> int64_t {
    return dtype == float32 || dtype == complex64
               ? std::bit_cast<uint32_t>(static_cast<float>(part))
               : std::bit_cast<int64_t>(part);
  };
  return {bits(scalar.as.parts[0]), is_complex(dtype) ? bits(scalar.as.parts[1]) : 0};
}

void Launch::operator()(Call& call, TensorView late) const {
  const Queue queue = Queue::of(call);
  std::array<void*, kMaxHandles> handles;
  std::array<int64_t, kMaxWords> given;
  std::ranges::copy(words, given.begin());
  bool may_fail = false;
  for (size_t index = 0; index < memory.size(); ++index) {
    if (memory[index].kind == Origin::Kind::fault) {
      may_fail = true;
      handles[index] = Platform::of(call).faults().handle(queue);
    } else {
      const od_tensor* tensor = tensor_at(call, memory[index], late);
      handles[index] = tensor->data;
      given[index] = tensor->offset + memory[index].shift;
    }
  }
  for (const Scalar& scalar : scalars) {
    std::copy_n(scalar_words(argument_at(call, scalar.origin), scalar.dtype).begin(),
                is_complex(scalar.dtype) ? 2 : 1, &given[scalar.word]);
  }
  function->launch(queue, blocks, std::span(handles).first(memory.size()),
                   std::span(given).first(words.size()));
  if (may_fail) {
    Platform::of(call).faults().watch(queue);
  }
}

}  // namespace opdock::device
