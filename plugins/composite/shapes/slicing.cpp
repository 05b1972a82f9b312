#include <bit>

#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/lists.hpp"

namespace opdock::composites {
namespace {

/// Each is a tensor of its own, so a careless count must not take all the memory.
void require_few_parts(int64_t count) {
  constexpr int64_t kMostParts = 1 << 20;
  require(count <= kMostParts, "the result would have ", count, " parts, and may have ",
          kMostParts);
}

/// The parts that end at `stop(0)`, `stop(1)`..., and then the rest.
template <class Stop>
std::vector<Tensor> parts_of(const Tensor& input, int64_t axis, int64_t count, Stop stop) {
  require_few_parts(count);
  std::vector<Tensor> parts;
  parts.reserve(count);
  for (int64_t part = 0; part < count; ++part) {
    parts.push_back(ops::slice_axis(input, axis, part == 0 ? 0 : stop(part - 1),
                                    part + 1 < count ? Int(stop(part)) : Int()));
  }
  return parts;
}

int64_t covering_count(int64_t size, int64_t unit) {
  return size == 0 ? 1 : ((size - 1) / unit) + 1;
}

}  // namespace

Tensor narrow(const Tensor& input, int64_t axis, int64_t start, int64_t length) {
  require_rank(input, 1, "input");
  const int64_t size = input.size(axis);
  const int64_t first = start < 0 ? start + size : start;
  if (first < 0 || length > size - first) {
    fail(OD_OUT_OF_RANGE, length, " elements from ", start, " on do not lie within axis ", axis,
         ", of size ", size);
  }
  return ops::slice_axis(input, axis, first, first + length);
}

Tensor slice(const Tensor& input_x, const std::vector<int64_t>& begin,
             const std::vector<int64_t>& size) {
  require(std::ssize(begin) == input_x.rank() && size.size() == begin.size(),
          "begin and size must each have an entry for each axis of shape ", input_x.view().sizes());
  Tensor result = input_x;
  for (int axis = 0; axis < input_x.rank(); ++axis) {
    const int64_t rest = std::max<int64_t>(input_x.size(axis) - begin[axis], 0);
    result = narrow(result, axis, begin[axis], size[axis] < 0 ? rest : size[axis]);
  }
  return result;
}

Tensor strided_slice(const Tensor& input_x, const std::vector<int64_t>& begin,
                     const std::vector<int64_t>& end, const std::vector<int64_t>& strides,
                     int64_t begin_mask, int64_t end_mask, int64_t ellipsis_mask,
                     int64_t new_axis_mask, int64_t shrink_axis_mask) {
  const int64_t count = std::ssize(begin);
  require(end.size() == begin.size() && strides.size() == begin.size() && count < 63,
          "begin, end and strides must have one length, below 63");
  const auto entries = [&](int64_t mask) {
    return std::popcount(static_cast<uint64_t>(mask) % (uint64_t{1} << count));
  };
  require(entries(ellipsis_mask) <= 1, "ellipsis_mask must have at most one bit set");
  const int64_t used = count - entries(ellipsis_mask | new_axis_mask);
  if (used > input_x.rank()) {
    fail(OD_OUT_OF_RANGE, "there are ", used, " slices for shape ", input_x.view().sizes());
  }
  Tensor result = input_x;
  for (int64_t entry = 0, axis = 0; entry < count; ++entry) {
    const auto has = [&](int64_t mask) { return (mask >> entry & 1) != 0; };
    if (has(ellipsis_mask)) {
      axis += input_x.rank() - used;
    } else if (has(new_axis_mask)) {
      result = ops::expand_dims(result, axis++);
    } else if (has(shrink_axis_mask)) {
      result = ops::index_axis(result, axis, begin[entry]);
    } else {
      result = ops::slice_axis(result, axis++, has(begin_mask) ? Int() : Int(begin[entry]),
                               has(end_mask) ? Int() : Int(end[entry]), strides[entry]);
    }
  }
  return result;
}

std::vector<Tensor> split(const Tensor& tensor, const Any& split_size_or_sections, int64_t axis) {
  require_rank(tensor, 1, "tensor");
  const od_value given = split_size_or_sections.value();
  const int64_t size = tensor.size(axis);
  if (given.tag != OD_TAG_LIST) {
    const int64_t each = integer_in(given, "split_size_or_sections");
    require(each > 0, "the size of a part must be at least 1, not ", each);
    return parts_of(tensor, axis, covering_count(size, each),
                    [&](int64_t part) { return (part + 1) * each; });
  }
  std::vector<int64_t> stops = integers_in(given, "split_size_or_sections");
  int64_t total = 0;
  for (int64_t& each : stops) {
    require(each >= 0 && each <= size - total, "the sizes of the parts must add up to ", size);
    each = total += each;
  }
  require(total == size, "the sizes of the parts must add up to ", size, ", not ", total);
  return parts_of(tensor, axis, std::ssize(stops), [&](int64_t part) { return stops[part]; });
}

std::vector<Tensor> chunk(const Tensor& input, int64_t chunks, int64_t axis) {
  require_rank(input, 1, "input");
  const int64_t size = input.size(axis);
  return size == 0 ? tensor_split(input, chunks, axis)
                   : split(input, covering_count(size, chunks), axis);
}

std::vector<Tensor> tensor_split(const Tensor& input, const Any& indices_or_sections,
                                 int64_t axis) {
  require_rank(input, 1, "input");
  const od_value given = indices_or_sections.value();
  if (given.tag == OD_TAG_LIST) {
    const std::vector<int64_t> stops = integers_in(given, "indices_or_sections");
    return parts_of(input, axis, std::ssize(stops) + 1, [&](int64_t part) { return stops[part]; });
  }
  const int64_t count = integer_in(given, "indices_or_sections");
  require(count > 0, "the number of parts must be at least 1, not ", count);
  const int64_t size = input.size(axis);
  return parts_of(input, axis, count, [&](int64_t part) {
    return ((part + 1) * (size / count)) + std::min(part + 1, size % count);
  });
}

std::vector<Tensor> vsplit(const Tensor& input, const Any& indices_or_sections) {
  require_rank(input, 2, "input");
  return tensor_split(input, indices_or_sections, 0);
}

std::vector<Tensor> hsplit(const Tensor& input, const Any& indices_or_sections) {
  return tensor_split(input, indices_or_sections, input.rank() > 1 ? 1 : 0);
}

std::vector<Tensor> dsplit(const Tensor& input, const Any& indices_or_sections) {
  require_rank(input, 3, "input");
  return tensor_split(input, indices_or_sections, 2);
}

std::vector<Tensor> unbind(const Tensor& input, int64_t dim) {
  require_rank(input, 1, "input");
  require_few_parts(input.size(dim));
  std::vector<Tensor> slices(input.size(dim));
  for (size_t index = 0; index < slices.size(); ++index) {
    slices[index] = ops::index_axis(input, dim, index);
  }
  return slices;
}

}  // namespace opdock::composites
