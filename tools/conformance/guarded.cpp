#include "tools/conformance/guarded.hpp"

namespace opdock::conformance {
namespace {

constexpr int64_t kGuardBytes = 1024;

// They differ, so that a kernel that copies an input's guard over an output's is seen.
constexpr std::byte kInputMark{0xD3};
constexpr std::byte kOutputMark{0xA5};

Dims strides_for(const Dims& sizes, Arrangement arrangement, Dims order) {
  const int rank = sizes.size();
  order = order.empty() ? Dims::range(0, rank) : order;
  Dims room = sizes;
  if (rank > 1 && arrangement == Arrangement::transposed) {
    std::swap(order[rank - 1], order[rank - 2]);
  } else if (rank > 1 && arrangement == Arrangement::channels_last) {
    order = channels_last_order(rank);
  } else if (rank > 0 && arrangement == Arrangement::padded) {
    room.back() += 3;
  }
  Dims strides = dense_strides(room, order);
  for (int64_t& stride : strides) {
    stride *= arrangement == Arrangement::reversed ? -1
              : arrangement == Arrangement::spaced ? 2
                                                   : 1;
  }
  if (rank > 0 && arrangement == Arrangement::repeated) {
    strides[0] = 0;
  }
  return strides;
}

Tensor wrap(DType dtype, const Dims& sizes, const Dims& strides, od_memory memory, Context device) {
  od_buffer buffer{};
  buffer.struct_size = sizeof(buffer);
  buffer.dtype = dtype;
  buffer.rank = sizes.size();
  buffer.sizes = sizes.data();
  buffer.strides = strides.data();
  buffer.memory = memory;
  return Tensor::wrap(buffer, device);
}

}  // namespace

Guarded::Guarded(DType dtype, const Dims& sizes, Arrangement arrangement, const Dims& order,
                 std::byte mark)
    : dtype_(dtype), sizes_(sizes), strides_(strides_for(sizes, arrangement, order)) {
  const int64_t width = bytes_of(dtype);
  int64_t before = arrangement == Arrangement::misaligned ? 1 : 0;
  int64_t after = 1;
  for (int axis = 0; axis < sizes.size(); ++axis) {
    (strides_[axis] < 0 ? before : after) +=
        std::abs(strides_[axis]) * std::max<int64_t>(sizes[axis] - 1, 0);
  }
  first_ = kGuardBytes + (before * width);
  image_.assign(first_ + (after * width) + kGuardBytes, std::byte{0xFF});
  for (int64_t place = 0; place < std::ssize(image_); place += width) {
    image_[place] = mark;
  }
}

Guarded Guarded::input(const Array& array, Arrangement arrangement, Context device) {
  Guarded guarded(array.dtype(), array.sizes(), arrangement, {}, kInputMark);
  const int64_t width = bytes_of(array.dtype());
  for_each_offset(array.sizes(), guarded.strides_, [&](int64_t index, int64_t offset) {
    std::memcpy(&guarded.image_[guarded.first_ + (offset * width)], array.element(index), width);
  });
  guarded.upload(device);
  return guarded;
}

Guarded Guarded::output(TensorView like, Arrangement arrangement, const Dims& order,
                        Context device) {
  const bool is_dense = arrangement == Arrangement::dense || arrangement == Arrangement::misaligned;
  Guarded guarded(like.dtype(), like.sizes(), arrangement, is_dense ? order : Dims(), kOutputMark);
  guarded.upload(device);
  return guarded;
}

void Guarded::upload(Context device) {
  const Tensor host = Tensor::empty({std::ssize(image_)}, uint8, device.device("cpu"));
  std::ranges::copy(image_, host.view().data<std::byte>());
  memory_ = host.to(device);
  tensor_ =
      wrap(dtype_, sizes_, strides_, {memory_.get()->data, memory_.get()->offset + first_}, device);
}

std::string Guarded::damage(bool elements_may_change) const {
  const Tensor host = memory_.to("cpu");
  const auto* start = host.view().data<const std::byte>();
  if (std::memcmp(start, image_.data(), image_.size()) == 0) {
    return {};
  }
  std::vector<std::byte> found(start, start + image_.size());
  const int64_t width = bytes_of(dtype_);
  for_each_offset(sizes_, strides_, [&](int64_t /*index*/, int64_t offset) {
    const int64_t place = first_ + (offset * width);
    std::memcpy(&found[place], &image_[place], width);
  });
  if (found == image_) {
    return elements_may_change ? "" : "changed the elements of";
  }
  const int64_t place = std::ranges::mismatch(found, image_).in1 - found.begin();
  if (place < kGuardBytes) {
    return "wrote before the start of";
  }
  return place >= std::ssize(image_) - kGuardBytes ? "wrote past the end of"
                                                   : "wrote into the gaps of";
}

Tensor borrow(Array& array, Context cpu) {
  return wrap(array.dtype(), array.sizes(), contiguous_strides(array.sizes()),
              {array.element(0), 0}, cpu);
}

}  // namespace opdock::conformance
