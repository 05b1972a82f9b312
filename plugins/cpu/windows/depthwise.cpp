// Convolutions in which each filter reads one channel.
#include "plugins/cpu/windows/convolution.hpp"
#include "plugins/cpu/windows/filters.hpp"
#include "plugins/cpu/windows/sliding.hpp"

namespace opdock::cpu {
namespace {

template <class T>
class PlanarDepthwise final : public Method {
 public:
  PlanarDepthwise(Setup& setup, const Convolution& convolution, const Operands& operands)
      : convolution_(convolution),
        result_(convolution.product, operands),
        panels_(setup, operands.right, 1),
        slider_(setup, convolution.geometry) {}

  void run(const Call& call, const Operands& operands) const override {
    const T* panels = panels_.get(call, operands.right);
    const auto reduce = [&](const Slide<T>& slide, const Box& /*box*/, int64_t filter) {
      const int64_t column = filter % panels_.width();
      const T* panel = panels + ((filter - column) * panels_.depth());
      slide_weights<T>(slide, {panel + column, panels_.width(), 1});
    };
    const auto done = [&](const Box& box, Interval filters, int /*worker*/) {
      box.for_stretches(convolution_.geometry, box.columns.count, [&](Interval pixels, int64_t) {
        result_.complete(operands, convolution_.region(box.image, pixels, filters));
      });
    };
    slider_.run(call, operands.left.data<T>(), T{}, operands.output.data<T>(), reduce, done);
  }

 private:
  Convolution convolution_;
  Result<T> result_;
  FilterPanels<T> panels_;
  Slider<T> slider_;
};

template <class T>
class ChannelsLastDepthwise final : public Method {
 public:
  ChannelsLastDepthwise(Setup& setup, const Convolution& convolution, const Operands& operands)
      : convolution_(convolution),
        result_(convolution.product, operands),
        panels_(setup, operands.right, 1),
        parts_(divide_up(convolution.geometry.channels, kChannels)),
        channels_(divide_up(divide_up(convolution.geometry.channels, panels_.width()), parts_) *
                  panels_.width()),
        boxes_(convolution.geometry, kPixels, kPixels),
        staging_(convolution.geometry, boxes_, channels_, Arrangement::channels_last),
        pixel_offsets_(staging_.pixel_offsets()),
        staged_(setup, staging_.size()) {
    pixel_offsets_.resize(round_up(std::ssize(pixel_offsets_), kPixelGroup));
    sums_ = {setup, std::ssize(pixel_offsets_) * channels_};
  }

  void run(const Call& call, const Operands& operands) const override {
    const T* panels = panels_.get(call, operands.right);
    const int64_t cost = std::ssize(pixel_offsets_) * channels_ * (16 + panels_.depth());
    for_tasks(call, boxes_.count() * parts_, cost, [&](int64_t task, int worker) {
      const Box box = boxes_[task / parts_];
      const Interval channels =
          Interval::share(convolution_.geometry.channels, task % parts_, parts_, panels_.width());
      T* staged = staged_.get(call, worker);
      staging_.load(operands.left.data<T>(), box, channels, T{}, staged);
      const Rows<T> sums{sums_.get(call, worker), channels_};
      const auto pixels = std::span(pixel_offsets_)
                              .first(round_up(box.rows.count * box.columns.count, kPixelGroup));
      for (int64_t first = 0; first < channels.count; first += panels_.width()) {
        filter_channels<T>(staged + first, pixels, staging_.tap_offsets(),
                           panels + ((channels.first + first) * panels_.depth()),
                           sums.from(0, first));
      }
      convolution_.complete(result_, operands, box, channels, sums.matrix(), box.columns.count);
    });
  }

 private:
  static constexpr int64_t kChannels = 96;
  static constexpr int64_t kPixels = 256;

  Convolution convolution_;
  Result<T> result_;
  FilterPanels<T> panels_;
  /// The channels are cut into `parts_` of at most `channels_`.
  int64_t parts_;
  int64_t channels_;
  Boxes boxes_;
  Staging staging_;
  std::vector<int64_t> pixel_offsets_;
  WorkerBuffer<T> staged_;
  WorkerBuffer<T> sums_;
};

}  // namespace

std::unique_ptr<Method> prepare_depthwise(Setup& setup, const Convolution& convolution,
                                          const Operands& operands) {
  const Geometry& geometry = convolution.geometry;
  const DType dtype = operands.left.dtype();
  // Enough filters for a vector in each group are faster as a product.
  const int64_t filters = geometry.output_channels / convolution.groups;
  if (geometry.channels != convolution.groups || filters >= 8) {
    return nullptr;
  }
  if (geometry.is_planar) {
    return make_floating<PlanarDepthwise>(dtype, setup, convolution, operands);
  }
  return filters == 1 ? make_floating<ChannelsLastDepthwise>(dtype, setup, convolution, operands)
                      : nullptr;
}

}  // namespace opdock::cpu
