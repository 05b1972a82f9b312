#include "opdock/args/primitives/windows.hpp"
#include "registry/rules/rules.hpp"

namespace opdock::rules {
namespace {

/// A window that slides along one axis.
struct Slide {
  int64_t size;
  int64_t window;
  int64_t stride;
  int64_t pad_begin;
  int64_t pad_end;
  int64_t dilation;

  bool is_known() const { return size != kUnknown && window != kUnknown; }
  int64_t span() const { return ((window - 1) * dilation) + 1; }

  int64_t positions(bool ceil_mode) const {
    if (!is_known()) {
      return kUnknown;
    }
    require(window >= 1 && std::max({window, stride, pad_begin, pad_end, dilation}) <= INT32_MAX,
            "a window's size is from 1 to ", INT32_MAX,
            ", and its stride, padding and dilation are no larger");
    const int64_t room = size + pad_begin + pad_end - span();
    require(room + (ceil_mode ? stride - 1 : 0) >= 0, "the window spans ", span(),
            " elements, and the input has ", room + span(), " with its padding");
    const int64_t last = (room + (ceil_mode ? stride - 1 : 0)) / stride;
    return ceil_mode && last * stride >= size + pad_begin ? last : last + 1;
  }

  bool reaches_input(int64_t position) const {
    const int64_t start = (position * stride) - pad_begin;
    const int64_t skipped = start < 0 ? (dilation - 1 - start) / dilation : 0;
    return skipped < window && start + (skipped * dilation) < size;
  }
};

template <class Args>
Slide slide_along(const Args& args, int axis, int64_t window) {
  return {args.input().size(axis + 2), window,
          args.stride()[axis],         args.pad_begin()[axis],
          args.pad_end()[axis],        args.dilation()[axis]};
}

/// Checks the input's rank, and keeps its layout if that is channels-last.
void start_from(TensorView input, Inference& inference) {
  require(input.rank() >= 3 && input.rank() <= 5,
          "input must be [batch, channels, ...] with 1 to 3 more axes, not ", input.sizes());
  if (!input.is_contiguous() && input.stride(1) == 1) {
    inference.order = channels_last_order(input.rank());
  }
}

void require_no_empty_window(const Slide& slide, int64_t positions) {
  // Only a dilation above the size lets a window between the first and the last step over the
  // input.
  const int64_t inner =
      slide.dilation > slide.size ? std::min(positions, (slide.pad_begin / slide.stride) + 1) : 1;
  const bool reach = std::ranges::all_of(std::views::iota(int64_t{0}, inner),
                                         [&](int64_t each) { return slide.reaches_input(each); });
  require(reach && slide.reaches_input(positions - 1),
          "a window holds only padding: the input's size is ", slide.size, ", the window's is ",
          slide.window, ", and the padding is ", slide.pad_begin, " and ", slide.pad_end);
}

}  // namespace

void conv(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Conv conv(args);
  const Dims input = conv.input().sizes();
  const Dims weight = conv.weight().sizes();
  const int64_t groups = conv.groups();
  start_from(conv.input(), inference);
  require(weight.size() == input.size(), "weight must have as many axes as input: input is ", input,
          " and weight is ", weight);
  require(input[1] == kUnknown || (input[1] % groups == 0 && agree(input[1] / groups, weight[1])),
          "channels differ: input is ", input, " and weight is ", weight, ", with groups ", groups);
  require(weight[0] == kUnknown || weight[0] % groups == 0, weight[0],
          " filters do not divide into ", groups, " groups");
  if (const TensorView bias = conv.bias()) {
    require(bias.rank() == 1 && agree(bias.size(0), weight[0]),
            "bias must have one value for each filter: bias is ", bias.sizes(), " and weight is ",
            weight);
  }

  TensorType result{conv.input().dtype(), Dims{input[0], weight[0]}};
  for (int axis = 0; axis + 2 < input.size(); ++axis) {
    result.sizes->push_back(slide_along(conv, axis, weight[axis + 2]).positions(false));
  }
  require(check_fused(conv.epilogue(), result, conv.epilogue_inputs()) == result.dtype,
          "an epilogue must keep the dtype");
  inference.outputs[0] = result;
}

void pool(const Schema& /*op*/, Values args, Inference& inference) {
  const args::Pool pool(args);
  const TensorView input = pool.input();
  start_from(input, inference);
  if (pool.mode() == PoolMode::mean && !is_floating(input.dtype())) {
    fail(OD_INVALID_TYPE, "a mean is of floats, not ", input.dtype());
  }
  require(pool.mode() == PoolMode::max || !pool.return_indices(), "only a maximum has indices");

  constexpr int64_t kMostCells = int64_t{1} << 40;
  int64_t cells = 1;
  Dims sizes{input.size(0), input.size(1)};
  for (int axis = 0; axis + 2 < input.rank(); ++axis) {
    const Slide slide = slide_along(pool, axis, pool.window()[axis]);
    sizes.push_back(slide.positions(pool.ceil_mode()));
    require(slide.window <= kMostCells / cells, "a window has at most ", kMostCells, " cells");
    cells *= slide.window;
    if (slide.is_known()) {
      require_no_empty_window(slide, sizes.back());
    }
  }
  inference.outputs[0] = {input.dtype(), sizes};
  if (pool.return_indices()) {
    inference.outputs[1] = {int64, sizes};
  }
}

}  // namespace opdock::rules
