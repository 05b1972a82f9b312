// Pooling of planar floats with small windows.
#pragma once

#include <limits>

#include "plugins/cpu/windows/pooling.hpp"
#include "plugins/cpu/windows/sliding.hpp"

namespace opdock::cpu {

/// Takes a vector of neighbouring windows at a time.
template <class T>
class SlidingPool {
 public:
  SlidingPool(Setup& setup, const Pooling& pooling)
      : pooling_(pooling),
        slider_(setup, pooling.geometry),
        divisor_(pooling.divisor != 0 ? pooling.divisor : common_count()),
        column_counts_(setup, slider_.boxes().columns()) {
    const Geometry& geometry = pooling.geometry;
    const WindowAxis& rows = geometry.rows();
    const WindowAxis& columns = geometry.columns();
    for (int64_t tap = 0; tap < geometry.taps(); ++tap) {
      const int64_t line = tap / columns.window;
      tap_indices_.push_back(index_of(line / rows.window * geometry.layers().dilation,
                                      line % rows.window * rows.dilation,
                                      tap % columns.window * columns.dilation));
    }
  }

  void run(const Call& call) const {
    const T* input = call.input(0).data<T>();
    T* output = call.output(0).data<T>();
    if (pooling_.mode == PoolMode::max) {
      const auto reduce = [&](const Slide<T>& slide, const Box& box, int64_t channel) {
        if (const TensorView indices = call.output(1)) {
          slide_winners(slide);
          write_indices({slide.results, slider_.pitch()}, box,
                        slider_.rows_of(indices.data<int64_t>(), box, channel));
        }
        slide_maximum(slide);
      };
      slider_.run(call, input, -std::numeric_limits<T>::infinity(), output, reduce,
                  [](const Box&, Interval, int) {});
      return;
    }
    const auto divisor = static_cast<T>(std::max<int64_t>(divisor_, 1));
    slider_.run(
        call, input, T{}, output,
        [&](const Slide<T>& slide, const Box&, int64_t) { slide_mean(slide, divisor); },
        [&](const Box& box, Interval channels, int worker) {
          if (divisor_ == 0) {
            divide_by_counts(output, box, channels, column_counts_.get(call, worker));
          }
        });
  }

 private:
  int64_t index_of(int64_t layer, int64_t row, int64_t column) const {
    const Geometry& geometry = pooling_.geometry;
    return (((layer * geometry.rows().input) + row) * geometry.columns().input) + column;
  }

  void write_indices(Rows<T> winners, const Box& box, Rows<int64_t> indices) const {
    const Geometry& geometry = pooling_.geometry;
    const int64_t step = geometry.columns().stride;
    const int64_t columns = box.columns.count;
    for (int64_t row = 0; row < box.rows.count; ++row) {
      const int64_t start =
          index_of(geometry.layers().start(box.layer), geometry.rows().start(box.rows.first + row),
                   geometry.columns().start(box.columns.first));
      for (int64_t column = 0; column < columns; ++column) {
        const auto tap = static_cast<int64_t>(*winners.from(row, column).data);
        *indices.from(row, column).data =
            tap >= 0 ? start + (column * step) + tap_indices_[tap] : first_index(box, row, column);
      }
    }
  }

  /// Of the first element that a window has within the input.
  [[gnu::cold]] int64_t first_index(const Box& box, int64_t row, int64_t column) const {
    Window window;
    pooling_.narrow(window, 0, box.layer);
    pooling_.narrow(window, 1, box.rows.first + row);
    pooling_.narrow(window, 2, box.columns.first + column);
    return window.index;
  }

  /// Zero unless all windows count the same taps, as they do if the first and the last count all.
  int64_t common_count() const {
    const auto is_complete = [&](const WindowAxis& axis) {
      return pooling_.counted_taps(axis, 0) == axis.window &&
             pooling_.counted_taps(axis, axis.output - 1) == axis.window;
    };
    return std::ranges::all_of(pooling_.geometry.axes, is_complete) ? pooling_.geometry.taps() : 0;
  }

  void divide_by_counts(T* output, const Box& box, Interval channels, T* column_counts) const {
    const Geometry& geometry = pooling_.geometry;
    const int64_t layers = pooling_.counted_taps(geometry.layers(), box.layer);
    for (int64_t column = 0; column < box.columns.count; ++column) {
      column_counts[column] =
          layers * pooling_.counted_taps(geometry.columns(), box.columns.first + column);
    }
    for (int64_t row = 0; row < box.rows.count; ++row) {
      const T rows = pooling_.counted_taps(geometry.rows(), box.rows.first + row);
      for (int64_t channel = channels.first; channel < channels.end(); ++channel) {
        T* sums = slider_.rows_of(output, box, channel).from(row, 0).data;
        std::transform(sums, sums + box.columns.count, column_counts, sums,
                       [&](T sum, T columns) { return sum / (rows * columns); });
      }
    }
  }

  Pooling pooling_;
  Slider<T> slider_;
  int64_t divisor_;
  WorkerBuffer<T> column_counts_;
  /// What each tap adds to the index of its window's start.
  std::vector<int64_t> tap_indices_;
};

}  // namespace opdock::cpu
