#include "plugins/cpu/windows/pooling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/windows/pooling.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/windows/reducers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// The terms of a sum that are added up before they join the total, so that it does not drift.
constexpr int64_t kTermsPerPart = 256;

template <class Reducer, class T, class Access>
HWY_INLINE void reduce_channels(const Window& window, const T* input, Access access, T* output) {
  constexpr int kVectors = Access::kVectors;
  constexpr bool kIsSum = std::is_same_v<Reducer, LaneSum<T>>;
  Reducer parts[kVectors];
  LaneSum<T> totals[kVectors];
  unrolled<kVectors>([&](int index) OPDOCK_VECTOR_BODY {
    parts[index].reset();
    totals[index].reset();
  });
  // What the total loses by rounding starts the next part.
  const auto end_part = [&]([[maybe_unused]] int index) OPDOCK_VECTOR_BODY {
    if constexpr (kIsSum) {
      const auto before = totals[index].sum;
      totals[index].add(parts[index].sum);
      const auto lost = hn::Sub(parts[index].sum, hn::Sub(totals[index].sum, before));
      parts[index].sum = hn::IfThenElseZero(hn::IsFinite(lost), lost);
    }
  };
  int64_t terms = 0;
  for (int64_t layer = 0; layer < window.counts[0]; ++layer) {
    for (int64_t row = 0; row < window.counts[1]; ++row) {
      for (int64_t column = 0; column < window.counts[2]; ++column) {
        const T* values = input + window.offset_of(layer, row) + (column * window.steps[2]);
        unrolled<kVectors>([&](int index) OPDOCK_VECTOR_BODY {
          parts[index].add(access.load(values + (index * kLanes<T>)));
        });
        if (kIsSum && ++terms % kTermsPerPart == 0) {
          unrolled<kVectors>(end_part);
        }
      }
    }
  }
  unrolled<kVectors>([&](int index) OPDOCK_VECTOR_BODY {
    auto result = parts[index].result();
    if constexpr (kIsSum) {
      result = hn::Div(hn::Add(totals[index].result(), result),
                       hn::Set(Tag<T>(), static_cast<T>(window.divisor)));
    }
    access.store(result, output + (index * kLanes<T>));
  });
}

template <class Reducer, class T>
void reduce_across_channels(const Pooling& pooling, const PoolingTask& task) {
  const T* input = task.channel_at<T>(pooling.geometry, task.channels.first);
  pooling.for_windows(task.pixels, [&](int64_t pixel, const Window& window) HWY_ATTR {
    T* output = task.output.data<T>() + task.position(pooling.geometry, task.channels.first, pixel);
    for_vector_groups<T, 4>(
        task.channels.count, [&](int64_t channel, auto access) OPDOCK_VECTOR_BODY {
          reduce_channels<Reducer>(window, input + channel, access, output + channel);
        });
  });
}

template <class T>
void across_channels(const Pooling& pooling, const PoolingTask& task) {
  if (pooling.mode == PoolMode::max) {
    reduce_across_channels<LaneMaximum<T>, T>(pooling, task);
  } else {
    reduce_across_channels<LaneSum<T>, T>(pooling, task);
  }
}

template <class Reducer, class T>
HWY_INLINE void add_row(Reducer& reducer, const T* values, int64_t count) {
  const Tag<T> tag;
  int64_t first = 0;
  for (; first + kLanes<T> <= count; first += kLanes<T>) {
    reducer.add(hn::LoadU(tag, values + first));
  }
  if (first < count) {
    reducer.add(hn::LoadNOr(hn::Set(tag, Reducer::kIdentity), tag, values + first, count - first));
  }
}

template <class T>
T maximum_of(const Window& window, const T* input) {
  const Tag<T> tag;
  LaneMaximum<T> maximum;
  maximum.reset();
  window.for_rows([&](int64_t offset, int64_t /*index*/)
                      HWY_ATTR { add_row(maximum, input + offset, window.counts[2]); });
  return hn::AllFalse(tag, maximum.met_nan) ? hn::ReduceMax(tag, maximum.best)
                                            : std::numeric_limits<T>::quiet_NaN();
}

template <class T>
T mean_of(const Window& window, const T* input) {
  double total = 0;
  window.for_rows([&](int64_t offset, int64_t /*index*/) HWY_ATTR {
    for (int64_t first = 0; first < window.counts[2]; first += kTermsPerPart) {
      LaneSum<T> part;
      part.reset();
      add_row(part, input + offset + first, std::min(kTermsPerPart, window.counts[2] - first));
      total += hn::ReduceSum(Tag<T>(), part.result());
    }
  });
  return static_cast<T>(total / static_cast<double>(window.divisor));
}

template <class T>
void along_rows(const Pooling& pooling, const PoolingTask& task) {
  const Geometry& geometry = pooling.geometry;
  pooling.for_windows(task.pixels, [&](int64_t pixel, const Window& window) HWY_ATTR {
    for (int64_t channel = task.channels.first; channel < task.channels.end(); ++channel) {
      const T* input = task.channel_at<T>(geometry, channel);
      task.output.data<T>()[task.position(geometry, channel, pixel)] =
          pooling.mode == PoolMode::max ? maximum_of(window, input) : mean_of(window, input);
    }
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

template <class T>
void pool_across_channels(const Pooling& pooling, const PoolingTask& task) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(across_channels<T>)(pooling, task);
}

template <class T>
void pool_along_rows(const Pooling& pooling, const PoolingTask& task) {
  HWY_EXPORT_AND_DYNAMIC_DISPATCH_T(along_rows<T>)(pooling, task);
}

template void pool_across_channels<float>(const Pooling&, const PoolingTask&);
template void pool_across_channels<double>(const Pooling&, const PoolingTask&);
template void pool_along_rows<float>(const Pooling&, const PoolingTask&);
template void pool_along_rows<double>(const Pooling&, const PoolingTask&);

}  // namespace opdock::cpu
#endif
