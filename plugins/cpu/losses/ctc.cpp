// The kernel of `ctc_forward`. A target of L labels has 2 L + 1 states: its labels, between blanks.
#include "opdock/args/primitives/ctc.hpp"

#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"
#include "plugins/cpu/ranges.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/losses/ctc.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/formula/elementary-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

/// Adds to each state the logarithm of the mass that reaches it from itself and the two before it.
/// `previous` may be read from -2 on. `skips` is -inf where the second of those is barred, or 0.
template <class T>
void advance(const T* previous, const T* skips, T* next, int64_t states) {
  const Tag<T> tag;
  for_vectors<T>(0, states, [&](int64_t state, auto extent) OPDOCK_VECTOR_BODY {
    const auto stay = load(tag, previous + state, extent);
    const auto step = load(tag, previous + state - 1, extent);
    const auto skip =
        hn::Add(load(tag, previous + state - 2, extent), load(tag, skips + state, extent));
    const auto larger = hn::Max(stay, step);
    const auto peak = hn::Max(larger, skip);
    const auto shift = hn::IfThenElseZero(hn::IsFinite(peak), peak);
    // A mass below e^-80 changes no sum, and would take exp's slow path.
    const auto mass = [&](Vector<T> logarithm) OPDOCK_VECTOR_BODY {
      return exp(hn::Max(hn::Sub(logarithm, shift), hn::Set(tag, -80)));
    };
    const auto rest = hn::Add(mass(hn::Min(stay, step)), mass(hn::Min(larger, skip)));
    const auto total = hn::Add(peak, log(hn::Add(rest, hn::Set(tag, 1))));
    store(hn::Add(keeping_nan(keeping_nan(total, stay, step), skip, skip),
                  load(tag, next + state, extent)),
          tag, next + state, extent);
  });
}

void advance_states(DType dtype, const void* previous, const void* skips, void* next,
                    int64_t states) {
  visit_among<float, double>(dtype, [&]<class T>() {
    advance(static_cast<const T*>(previous), static_cast<const T*>(skips), static_cast<T*>(next),
            states);
  });
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(advance_states);

namespace {

constexpr int64_t kStatesPerTask = 4096;

template <class T>
T log_of_sum(T left, T right) {
  const T gap = left == right ? 0 : -std::abs(left - right);
  return std::max(left, right) + std::log1p(std::exp(gap));
}

class CtcForward {
 public:
  explicit CtcForward(Setup& setup)
      : steps_(setup.output(1).size(1)),
        width_(setup.output(1).size(2)),
        pitch_(setup.output(1).size(0) == 0 ? 0 : divide_up((3 * width_) + 2, 8) * 8),
        scratch_(setup.reserve_scratch(setup.thread_count() * pitch_ * sizeof(int64_t))) {}

  void run(Call& call) const {
    const int64_t samples = call.output(0).count();
    const int64_t grain = coarse_grain(samples, divide_up(kStatesPerTask, (steps_ * width_) + 1));
    visit_among<float, double>(call.output(0).dtype(), [&]<class T>() {
      for_ranges(call, samples, grain, [&](int64_t first, int64_t last, int worker) {
        for (int64_t sample = first; sample < last; ++sample) {
          run_sample<T>(call, sample, worker);
        }
      });
    });
  }

 private:
  static void read_classes(const args::CtcForward& args, int64_t sample,
                           std::span<int64_t> classes) {
    const TensorView targets = args.targets();
    const int64_t count = args.log_probs().size(2);
    std::ranges::fill(classes, args.blank());
    for (int64_t label = 0; label < std::ssize(classes) / 2; ++label) {
      const int64_t place = (sample * targets.size(1)) + label;
      const int64_t value = targets.dtype() == int32 ? targets.data<int32_t>()[place]
                                                     : targets.data<int64_t>()[place];
      require(value >= 0 && value < count, "targets must hold classes from 0 to ", count - 1);
      classes[(2 * label) + 1] = value;
    }
  }

  template <class T>
  void run_sample(const Call& call, int64_t sample, int worker) const {
    constexpr T kNever = -std::numeric_limits<T>::infinity();
    const args::CtcForward args(call.args());
    const TensorView log_probs = args.log_probs();
    const int64_t steps = args.input_lengths()[sample];
    const int64_t labels = args.target_lengths()[sample];
    const int64_t states = (2 * labels) + 1;
    const size_t offset = scratch_ + (worker * pitch_ * sizeof(int64_t));
    const std::span classes(call.scratch<int64_t>(offset), states);
    T* skips = call.scratch<T>(offset + (width_ * sizeof(int64_t)));
    T* previous = skips + width_ + 2;

    read_classes(args, sample, classes);
    for (int64_t state = 0; state < states; ++state) {
      skips[state] = state >= 2 && classes[state] != classes[state - 2] ? 0 : kNever;
    }
    // Before the first step, all the mass is in the first blank.
    std::fill_n(previous - 2, states + 2, kNever);
    previous[0] = 0;

    T* alphas = call.output(1).data<T>() + (sample * steps_ * width_);
    std::fill_n(alphas, steps_ * width_, kNever);
    const auto advance = HWY_DYNAMIC_POINTER(advance_states);
    for (int64_t step = 0; step < steps; ++step) {
      const T* emitted =
          log_probs.data<T>() + (((step * log_probs.size(1)) + sample) * log_probs.size(2));
      T* next = alphas + (step * width_);
      const int64_t reached = std::min(states, 2 * (step + 1));
      std::ranges::transform(classes.first(reached), next,
                             [&](int64_t each) { return emitted[each]; });
      advance(dtype_of<T>, previous, skips, next, reached);
      std::copy_n(next, reached, previous);
    }
    const T loss = 0 - log_of_sum(previous[states - 1], previous[states - 2]);
    call.output(0).data<T>()[sample] =
        args.per_label() && labels > 0 ? loss / static_cast<T>(labels) : loss;
  }

  int64_t steps_;
  int64_t width_;
  /// A worker's scratch, in words: each state's class, its skip and its previous value.
  int64_t pitch_;
  size_t scratch_;
};

}  // namespace

void add_ctc(Kernels& kernels) { kernels.add<CtcForward>("ctc_forward"); }

}  // namespace opdock::cpu
#endif
