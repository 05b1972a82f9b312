// The kernel of `scan`. How a slice is cut depends only on the shape, and so do a result's bits.
#include <cmath>

#include "opdock/args/primitives/ordering.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"
#include "plugins/cpu/running_sum.hpp"
#include "plugins/cpu/slices.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kElementsPerTask = 16 << 10;
constexpr int64_t kMostColumns = 1024;

// Each of these is a fold. Where it `kRegroups`, parts of a slice may be folded apart.
template <class T>
struct Adding {
  using Value = RunningSum<T>;
  static constexpr bool kRegroups = true;
  static Value step(Value total, Value more, const T& /*decay*/) {
    return static_cast<Value>(total + more);
  }
};

template <class T>
struct Decaying {
  using Value = Doubled<T>;
  static constexpr bool kRegroups = false;
  static Value step(Value total, Value more, const T& decay) { return (total * decay) + more; }
};

/// A part's product may overflow where no prefix of the whole slice does.
template <class T>
struct Multiplying {
  using Value = std::conditional_t<std::is_integral_v<T>, uint64_t, Doubled<T>>;
  static constexpr bool kRegroups = false;
  static Value step(Value total, Value more, const T& /*decay*/) { return total * more; }
};

template <class T, bool kLargest>
struct Exceeding {
  using Value = T;
  static constexpr bool kRegroups = true;
  static T step(T total, T more, const T& /*decay*/) {
    if (std::is_floating_point_v<T> && std::isnan(more)) [[unlikely]] {
      return more;
    }
    return kLargest ? std::max(total, more) : std::min(total, more);
  }
};

template <class T>
struct Operands {
  const T* input;
  const T* decay;  // The input again if there is none.
  T* output;
};

/// Goes on from `total` over the elements from `first` to before `last`. Without `kWrites`, it only
/// folds.
template <class Fold, bool kWrites, class T>
Fold::Value run_along(const Operands<T>& data, int64_t first, int64_t last,
                      typename Fold::Value total) {
  using Value = Fold::Value;
  const auto put = [&](int64_t index, Value value) {
    if constexpr (kWrites) {
      data.output[index] = static_cast<T>(value);
    }
  };
  // Four elements are folded among themselves first, so only one step in four waits for the last.
  for (; Fold::kRegroups && first + 4 <= last; first += 4) {
    std::array<Value, 4> own{Value(data.input[first])};
    for (int each = 1; each < 4; ++each) {
      own[each] = Fold::step(own[each - 1], Value(data.input[first + each]), {});
    }
    for (int each = 0; each < 4; ++each) {
      put(first + each, own[each] = Fold::step(total, own[each], {}));
    }
    total = own[3];
  }
  for (; first < last; ++first) {
    put(first, total = Fold::step(total, Value(data.input[first]), data.decay[first]));
  }
  return total;
}

template <class Fold, class T>
Fold::Value run_from_start(const Operands<T>& data, int64_t first, int64_t last) {
  data.output[first] = data.input[first];
  return run_along<Fold, true>(data, first + 1, last, typename Fold::Value(data.input[first]));
}

/// Scans the first part and folds the others, all at once, and then scans those.
template <class Fold, class T>
void scan_in_parts(const Call& call, const Operands<T>& data, int64_t start, int64_t length) {
  using Value = Fold::Value;
  const int64_t grain = coarse_grain(length, kElementsPerTask);
  std::array<Value, kMostTasks> totals;
  for_ranges(call, length, grain, [&](int64_t first, int64_t last, int) {
    totals[first / grain] = first == 0
                                ? run_from_start<Fold>(data, start, start + last)
                                : run_along<Fold, false>(data, start + first + 1, start + last,
                                                         Value(data.input[start + first]));
  });
  for (int64_t part = 1; part * grain < length; ++part) {
    totals[part] = Fold::step(totals[part - 1], totals[part], {});
  }
  for_ranges(call, length - grain, grain, [&](int64_t first, int64_t last, int) {
    run_along<Fold, true>(data, start + grain + first, start + grain + last, totals[first / grain]);
  });
}

template <class Fold, class T>
void scan_columns(const Operands<T>& data, int64_t start, const Slices& slices, int64_t count) {
  using Value = Fold::Value;
  std::array<Value, kMostColumns> totals;
  for (int64_t column = 0; column < count; ++column) {
    totals[column] = Value(data.output[start + column] = data.input[start + column]);
  }
  for (int64_t row = 1; row < slices.length; ++row) {
    const int64_t first = start + (row * slices.inner);
    for (int64_t column = 0; column < count; ++column) {
      totals[column] =
          Fold::step(totals[column], Value(data.input[first + column]), data.decay[first + column]);
      data.output[first + column] = static_cast<T>(totals[column]);
    }
  }
}

template <class Fold, class T>
void scan_slices(const Call& call, const Slices& slices) {
  const TensorView decay = args::Scan(call.args()).decay();
  const Operands<T> data{call.input(0).data<T>(), (decay ? decay : call.input(0)).data<T>(),
                         call.output(0).data<T>()};
  const auto [outer, length, inner] = slices;
  if (Fold::kRegroups && inner == 1 && outer < 8 && length >= 4 * kElementsPerTask) {
    for (int64_t slice = 0; slice < outer; ++slice) {
      scan_in_parts<Fold>(call, data, slice * length, length);
    }
    return;
  }
  const int64_t width =
      std::clamp<int64_t>(divide_up(inner, 64) * 16, std::min<int64_t>(inner, 64), kMostColumns);
  const int64_t across = divide_up(inner, width);
  const int64_t grain =
      coarse_grain(outer * across, divide_up(kElementsPerTask, slices.length * width));
  for_ranges(call, outer * across, grain, [&](int64_t first, int64_t last, int) {
    for (int64_t tile = first; tile < last; ++tile) {
      if (slices.inner == 1) {
        run_from_start<Fold>(data, tile * slices.length, (tile + 1) * slices.length);
      } else {
        const int64_t column = tile % across * width;
        scan_columns<Fold>(data, (tile / across * slices.length * slices.inner) + column, slices,
                           std::min(width, slices.inner - column));
      }
    }
  });
}

using Method = void (*)(const Call&, const Slices&);

Method find_method(const args::Scan& args) {
  const DType dtype = args.input().dtype();
  const ScanOperation operation = args.operation();
  if (args.decay()) {
    return dtype == float32 ? scan_slices<Decaying<float>, float>
                            : scan_slices<Decaying<double>, double>;
  }
  if (operation == ScanOperation::max || operation == ScanOperation::min) {
    return visit_integers_and<float, double>(bool_as_byte(dtype), [&]<class T>() -> Method {
      return operation == ScanOperation::max ? scan_slices<Exceeding<T, true>, T>
                                             : scan_slices<Exceeding<T, false>, T>;
    });
  }
  return visit_unsigned_and<float, double, std::complex<float>, std::complex<double>>(
      without_sign(dtype), [&]<class T>() -> Method {
        return operation == ScanOperation::sum ? scan_slices<Adding<T>, T>
                                               : scan_slices<Multiplying<T>, T>;
      });
}

class Scan {
 public:
  explicit Scan(Setup& setup)
      : slices_(setup.input(0), args::Scan(setup.args()).axis()),
        method_(find_method(args::Scan(setup.args()))) {}

  void run(Call& call) const { method_(call, slices_); }

 private:
  Slices slices_;
  Method method_;
};

}  // namespace

void add_scan(Kernels& kernels) { kernels.add<Scan>("scan"); }

}  // namespace opdock::cpu
