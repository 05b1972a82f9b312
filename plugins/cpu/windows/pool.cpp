// The kernel of `pool`, which chooses a loop.
#include <cmath>
#include <variant>

#include "opdock/args/primitives/windows.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/windows/pooling.hpp"
#include "plugins/cpu/windows/sliding_pool.hpp"

namespace opdock::cpu {
namespace {

/// The first maximum, and its index.
template <class T>
std::pair<T, int64_t> find_maximum(const Window& window, const T* input) {
  T best = input[window.offset];
  int64_t best_index = window.index;
  window.for_rows([&](int64_t offset, int64_t index) {
    for (int64_t column = 0; column < window.counts[2]; ++column) {
      const T value = input[offset + (column * window.steps[2])];
      const bool wins = !(value <= best) && !std::isnan(best);
      best = wins ? value : best;
      best_index = wins ? index + (column * window.index_steps[2]) : best_index;
    }
  });
  return {best, best_index};
}

template <class T>
T find_mean(const Window& window, const T* input) {
  double sum = 0;
  window.for_rows([&](int64_t offset, int64_t /*index*/) {
    for (int64_t column = 0; column < window.counts[2]; ++column) {
      sum += input[offset + (column * window.steps[2])];
    }
  });
  return static_cast<T>(sum / window.divisor);
}

/// For any dtype and strides.
template <class T>
void pool_by_elements(const Pooling& pooling, const PoolingTask& task) {
  const Geometry& geometry = pooling.geometry;
  pooling.for_windows(task.pixels, [&](int64_t pixel, const Window& window) {
    for (int64_t channel = task.channels.first; channel < task.channels.end(); ++channel) {
      const T* input = task.channel_at<T>(geometry, channel);
      const int64_t position = task.position(geometry, channel, pixel);
      T& result = task.output.data<T>()[position];
      int64_t index = 0;
      if (pooling.mode == PoolMode::max) {
        std::tie(result, index) = find_maximum(window, input);
      } else if constexpr (std::is_floating_point_v<T>) {
        result = find_mean(window, input);
      }
      if (task.indices) {
        task.indices.data<int64_t>()[position] = index;
      }
    }
  });
}

/// Windows that cover a whole plane without gaps become one long row.
Geometry with_whole_planes_merged(Geometry geometry) {
  const auto is_whole = [](const WindowAxis& axis) {
    return axis.window == axis.input && axis.output == 1 && axis.dilation == 1 && !axis.is_padded();
  };
  WindowAxis& columns = geometry.axes[2];
  for (const int number : {1, 0}) {
    WindowAxis& outer = geometry.axes[number];
    if (!is_whole(columns) || !is_whole(outer) ||
        outer.input_stride != columns.input * columns.input_stride) {
      break;
    }
    columns.input = columns.window = columns.input * outer.input;
    outer = {};
  }
  return geometry;
}

Pooling pooling_of(const CallBase& call) {
  const args::Pool args(call.args());
  return {.geometry = with_whole_planes_merged({args, args.window(), call.output(0)}),
          .mode = args.mode(),
          .counts_padding = args.count_padding(),
          .divisor = args.divisor()};
}

/// Takes one window at a time.
class WindowPool {
 public:
  WindowPool(const Pooling& pooling, PoolingLoop loop, int64_t channels_per_task)
      : pooling_(pooling),
        loop_(loop),
        channel_parts_(divide_up(pooling.geometry.channels, channels_per_task)) {
    const int64_t taps_per_pixel =
        pooling.geometry.taps() * (pooling.geometry.channels / channel_parts_);
    const int64_t pixels = std::min(pooling.geometry.pixels(), 1 + (kTaskTaps / taps_per_pixel));
    pixel_parts_ = divide_up(pooling.geometry.pixels(), pixels);
    task_taps_ = pixels * taps_per_pixel;
  }

  void run(const Call& call) const {
    const Geometry& geometry = pooling_.geometry;
    const int64_t tasks = geometry.images * channel_parts_ * pixel_parts_;
    for_tasks(call, tasks, 8 * task_taps_, [&](int64_t task, int /*worker*/) {
      const int64_t part = task / pixel_parts_;
      loop_(pooling_,
            {.input = call.input(0),
             .output = call.output(0),
             .indices = call.output(1),
             .image = part / channel_parts_,
             .channels = Interval::share(geometry.channels, part % channel_parts_, channel_parts_,
                                         geometry.is_planar ? 1 : 16),
             .pixels = Interval::share(geometry.pixels(), task % pixel_parts_, pixel_parts_)});
    });
  }

 private:
  static constexpr int64_t kTaskTaps = 32 << 10;

  Pooling pooling_;
  PoolingLoop loop_;
  int64_t channel_parts_;
  int64_t pixel_parts_;
  int64_t task_taps_;
};

using AnyPool = std::variant<WindowPool, SlidingPool<float>, SlidingPool<double>>;

template <class T>
AnyPool choose_pool(Setup& setup) {
  constexpr int64_t kMaxSlidingTaps = 256;
  const Pooling pooling = pooling_of(setup);
  const Geometry& geometry = pooling.geometry;
  const WindowAxis& columns = geometry.columns();
  if constexpr (std::is_floating_point_v<T>) {
    const bool has_long_rows = columns.input_stride == 1 && columns.dilation == 1 &&
                               (columns.window >= 8 || geometry.pixels() == 1);
    // Long rows that hardly overlap are read faster in place than copied.
    const bool gains_from_copy = !has_long_rows || columns.stride * 2 <= columns.window;
    const bool slides = geometry.is_planar && geometry.taps() <= kMaxSlidingTaps && gains_from_copy;
    const bool wants_indices = static_cast<bool>(setup.output(1));
    if (slides && geometry.pixels() > 1) {
      return SlidingPool<T>(setup, pooling);
    }
    if (!wants_indices && !geometry.is_planar && geometry.channel_stride == 1) {
      return WindowPool(pooling, pool_across_channels<T>, 512);
    }
    if (!wants_indices && has_long_rows) {
      return WindowPool(pooling, pool_along_rows<T>, 16);
    }
  }
  return WindowPool(pooling, pool_by_elements<T>, 16);
}

class Pool {
 public:
  explicit Pool(Setup& setup)
      : pool_(visit_among<float, double, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                          uint32_t, uint64_t>(setup.input(0).dtype(),
                                              [&]<class T>() { return choose_pool<T>(setup); })) {}

  void run(Call& call) const {
    std::visit([&](const auto& pool) { pool.run(call); }, pool_);
  }

 private:
  AnyPool pool_;
};

}  // namespace

void add_pool(Kernels& kernels) { kernels.add<Pool>("pool"); }

}  // namespace opdock::cpu
