// 3x3 convolutions of float32 by Winograd's algorithm, which saves up to three products in four.
#include "plugins/cpu/windows/convolution.hpp"
#include "plugins/cpu/windows/filters.hpp"
#include "plugins/cpu/windows/staging.hpp"
#include "plugins/cpu/windows/winograd_transforms.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kTaps = 9;
/// The filters whose sums are made and transformed together.
constexpr int64_t kChunk = 64;
constexpr int64_t kMaxPanelWidth = 32;

Boxes boxes_of(const Setup& setup, const Geometry& geometry, int64_t tile) {
  const int64_t tiles = geometry.channels <= 64 ? 32 : 64;
  Boxes boxes(geometry, tiles * tile * tile, 16 * tile, tile);
  if (geometry.output_channels < 2 * kChunk) {
    boxes.balance(setup, 1, 6 * tile * tile);
  }
  return boxes;
}

class Winograd final : public Method {
 public:
  Winograd(Setup& setup, const Convolution& convolution, const Operands& operands, int64_t tile)
      : convolution_(convolution),
        result_(convolution.product, operands),
        tile_(tile),
        side_(tile + 2),
        transforms_(winograd_transforms(tile)),
        width_(panel_width<float>()),
        channels_(geometry().channels),
        chunks_(divide_up(geometry().output_channels, kChunk)),
        filters_(operands.right),
        weights_(setup, operands.right, packing_key("winograd", tile, operands.right),
                 chunks_ * chunk_stride(), std::bind_front(&Winograd::pack, this)),
        boxes_(boxes_of(setup, geometry(), tile)),
        max_tiles_(boxes_.rows() / tile * (boxes_.columns() / tile)),
        parts_(filter_parts(setup, boxes_.count(), chunks_, max_tiles_ * chunks_ * chunk_stride())),
        staging_(geometry(), boxes_, channels_, Arrangement::channels_last),
        input_stride_(round_up(channels_, 16)),
        staged_(setup, staging_.size()),
        inputs_(setup, side_ * side_ * spread(max_tiles_ * input_stride_)),
        products_(setup, side_ * side_ * spread(max_tiles_ * kChunk)),
        sums_(setup, boxes_.rows() * boxes_.columns() * kChunk) {}

  void run(const Call& call, const Operands& operands) const override {
    const float* weights =
        weights_.get(call, operands.right, std::bind_front(&Winograd::pack, this));
    const int64_t cost = max_tiles_ * chunks_ * chunk_stride() / parts_;
    for_tasks(call, boxes_.count() * parts_, cost, [&](int64_t index, int worker) {
      const Box box = boxes_[index / parts_];
      const Task task{.box = box,
                      .tile_rows = divide_up(box.rows.count, tile_),
                      .tile_columns = divide_up(box.columns.count, tile_),
                      .staged = staged_.get(call, worker),
                      .inputs = points(inputs_.get(call, worker), input_stride_),
                      .products = points(products_.get(call, worker), kChunk),
                      .sums = sums_.get(call, worker)};
      transform_inputs(task, operands.left);
      const Interval chunks = Interval::share(chunks_, index % parts_, parts_);
      for (int64_t chunk = chunks.first; chunk < chunks.end(); ++chunk) {
        const Interval filters = filters_at(chunk * kChunk, kChunk);
        multiply(task, weights + (chunk * chunk_stride()), round_up(filters.count, width_));
        transform_outputs(task, operands.right, filters);
        convolution_.complete<float>(result_, operands, box, filters, {task.sums, kChunk, 1},
                                     task.tile_columns * tile_);
      }
    });
  }

 private:
  struct Task {
    Box box;
    int64_t tile_rows;
    int64_t tile_columns;
    float* staged;
    /// At each point, a matrix with a row for each tile.
    Square<float> inputs;
    Square<float> products;
    /// A row for each pixel of the tiles, which may overhang the box.
    float* sums;
  };

  const Geometry& geometry() const { return convolution_.geometry; }
  // The weights are [chunks, points, panels, channels, width], in the order of their use.
  int64_t point_stride() const { return spread(channels_ * kChunk); }
  int64_t chunk_stride() const { return side_ * side_ * point_stride(); }

  Square<float> points(float* data, int64_t tile_stride) const {
    const int64_t stride = spread(max_tiles_ * tile_stride);
    return {data, side_ * stride, stride};
  }

  Interval filters_at(int64_t first, int64_t count) const {
    return {first, std::min(count, geometry().output_channels - first)};
  }

  Square<const float> staged_tile(const Task& task, int64_t row, int64_t column) const {
    const Square<const float> pixels{task.staged, staging_.row_step(), staging_.column_step()};
    return {pixels.at(row * tile_, column * tile_), pixels.row_stride, pixels.column_stride};
  }

  void pack(const CallBase& call, TensorView weights, float* packed) const {
    constexpr int64_t kChannels = 16;
    const int64_t panels = divide_up(geometry().output_channels, width_);
    for_tasks(call, panels, 4 * chunk_stride(), [&](int64_t panel, int /*worker*/) {
      const int64_t filter = panel * width_;
      float* target = packed + (filter / kChunk * chunk_stride()) + (filter % kChunk * channels_);
      alignas(64) std::array<float, kChannels * kTaps * kMaxPanelWidth> taps;
      for (int64_t first = 0; first < channels_; first += kChannels) {
        const int64_t count = std::min(kChannels, channels_ - first);
        filters_.pack(weights, filters_at(filter, width_), {first * kTaps, count * kTaps},
                      taps.data());
        for (int64_t channel = 0; channel < count; ++channel) {
          transforms_.weights(
              {&taps[channel * kTaps * width_], 3 * width_, width_},
              {target + ((first + channel) * width_), side_ * point_stride(), point_stride()},
              width_);
        }
      }
    });
  }

  void transform_inputs(const Task& task, TensorView input) const {
    Box whole_tiles = task.box;
    whole_tiles.rows.count = task.tile_rows * tile_;
    whole_tiles.columns.count = task.tile_columns * tile_;
    staging_.load(input.data<float>(), whole_tiles, {0, channels_}, 0.0F, task.staged);
    Square<float> target = task.inputs;
    for (int64_t row = 0; row < task.tile_rows; ++row) {
      for (int64_t column = 0; column < task.tile_columns; ++column) {
        transforms_.inputs(staged_tile(task, row, column), target, channels_);
        target.data += input_stride_;
      }
    }
  }

  void multiply(const Task& task, const float* weights, int64_t filters) const {
    for (int64_t point = 0; point < side_ * side_; ++point) {
      const float* panels = weights + (point * point_stride());
      multiply_deep<float>({.rows = task.tile_rows * task.tile_columns,
                            .columns = filters,
                            .left = {task.inputs.at(0, point), input_stride_, 1},
                            .panels = panels,
                            .panel_stride = channels_ * width_,
                            .upcoming = panels + point_stride(),
                            .output = {task.products.at(0, point), kChunk}},
                           channels_);
    }
  }

  void transform_outputs(const Task& task, TensorView weights, Interval filters) const {
    const Square<float> sums{task.sums, task.tile_columns * tile_ * kChunk, kChunk};
    Square<const float> source{task.products.data, task.products.row_stride,
                               task.products.column_stride};
    for (int64_t row = 0; row < task.tile_rows; ++row) {
      for (int64_t column = 0; column < task.tile_columns; ++column) {
        const Square<float> target{sums.at(row * tile_, column * tile_), sums.row_stride, kChunk};
        if (!transforms_.outputs(source, target, filters.count)) {
          convolve_directly(staged_tile(task, row, column), weights, filters, target);
        }
        source.data += kChunk;
      }
    }
  }

  /// The transforms spread one infinity or NaN over a whole tile, and may overflow themselves.
  void convolve_directly(Square<const float> input, TensorView weights, Interval filters,
                         Square<float> sums) const {
    constexpr int64_t kDepth = kMaxBlockDepth / kTaps * kTaps;
    alignas(64) std::array<float, kDepth * kMaxPanelWidth> panel;
    std::array<int64_t, kDepth> depth_offsets{};
    for (int64_t index = 0; index < kDepth; ++index) {
      depth_offsets[index] = (index / kTaps) + staging_.tap_offsets()[index % kTaps];
    }
    const std::array<int64_t, 4> row_offsets{0, input.column_stride, 2 * input.column_stride,
                                             3 * input.column_stride};
    for (int64_t filter = 0; filter < filters.count; filter += width_) {
      for (int64_t first = 0; first < filters_.depth(); first += kDepth) {
        const Interval depth{first, std::min(kDepth, filters_.depth() - first)};
        filters_.pack(weights, filters_at(filters.first + filter, width_), depth, panel.data());
        for (int64_t row = 0; row < tile_; ++row) {
          multiply_block<float>({.rows = tile_,
                                 .columns = width_,
                                 .depth = depth.count,
                                 .left = {input.at(row, 0) + (first / kTaps), 0, 0},
                                 .row_offsets = row_offsets.data(),
                                 .depth_offsets = depth_offsets.data(),
                                 .panels = panel.data(),
                                 .output = {sums.at(row, 0) + filter, sums.column_stride},
                                 .accumulates = first > 0});
        }
      }
    }
  }

  Convolution convolution_;
  Result<float> result_;
  /// A tile has `tile_` outputs a side, and `side_` inputs and points.
  int64_t tile_;
  int64_t side_;
  WinogradTransforms transforms_;
  int64_t width_;
  int64_t channels_;
  int64_t chunks_;
  Filters<float> filters_;
  PackedWeights<float> weights_;
  Boxes boxes_;
  int64_t max_tiles_;
  int64_t parts_;
  Staging staging_;
  int64_t input_stride_;
  WorkerBuffer<float> staged_;
  WorkerBuffer<float> inputs_;
  WorkerBuffer<float> products_;
  WorkerBuffer<float> sums_;
};

/// Roughly the cycles for one image, channel and filter. A tile of 1 is the direct method. The
/// choice for constant weights must not depend on the batch, since it decides how they are packed.
double estimated_cost(const Geometry& geometry, int64_t tile, bool weights_are_constant) {
  const auto points = static_cast<double>((tile + 2) * (tile + 2));
  const auto tiles = static_cast<double>(divide_up(geometry.rows().output, tile) *
                                         divide_up(geometry.columns().output, tile));
  const double transforms = (0.6 / static_cast<double>(geometry.channels)) +
                            (0.6 / static_cast<double>(geometry.output_channels));
  const double per_point = tile == 1 ? 1.0 / 16 : (1.1 / 16) + transforms;
  const double packing = (tile == 1 ? 0.6 : 1.0) / static_cast<double>(geometry.images);
  const double per_weight = weights_are_constant ? 0.5 : 0.2 + packing;
  return points * ((tiles * per_point) + per_weight);
}

}  // namespace

std::unique_ptr<Method> prepare_winograd(Setup& setup, const Convolution& convolution,
                                         const Operands& operands) {
  const Geometry& geometry = convolution.geometry;
  const auto is_plain = [](const WindowAxis& axis) {
    return axis.window == 3 && axis.stride == 1 && axis.dilation == 1;
  };
  if (operands.left.dtype() != float32 || convolution.groups > 1 || geometry.channels < 16 ||
      geometry.layers().window > 1 || !is_plain(geometry.rows()) || !is_plain(geometry.columns())) {
    return nullptr;
  }
  const int64_t tile = std::ranges::min({1, 2, 4}, {}, [&](int candidate) {
    return estimated_cost(geometry, candidate, operands.right.is_constant());
  });
  return tile == 1 ? nullptr : std::make_unique<Winograd>(setup, convolution, operands, tile);
}

}  // namespace opdock::cpu
