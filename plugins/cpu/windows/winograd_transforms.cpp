#include "plugins/cpu/windows/winograd_transforms.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "plugins/cpu/windows/winograd_transforms.cpp"
#include <hwy/foreach_target.h>  // IWYU pragma: keep
// foreach_target.h comes first.
#include "plugins/cpu/linear/unrolling-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace opdock::cpu::HWY_NAMESPACE {
namespace {

using Floats = Vector<float>;

HWY_INLINE Floats times(float factor, Floats value) {
  return hn::Mul(hn::Set(Tag<float>(), factor), value);
}

HWY_INLINE Floats plus_times(Floats base, float factor, Floats value) {
  return hn::MulAdd(hn::Set(Tag<float>(), factor), value, base);
}

// F(4x4) interpolates at 0, infinity, and plus and minus these. The usual 1 and 2 round worse.
constexpr float kNear = 0.625F;
constexpr float kFar = 1.5F;
constexpr float kNearSquared = kNear * kNear;
constexpr float kFarSquared = kFar * kFar;

// Each of these transforms one row or column. The sizes of its arrays tell the tile.
struct Weights {
  static HWY_INLINE void apply(const Floats (&in)[3], Floats (&out)[4]) {
    const Floats ends = hn::Add(in[0], in[2]);
    out[0] = in[0];
    out[1] = times(0.5F, hn::Add(ends, in[1]));
    out[2] = times(0.5F, hn::Sub(ends, in[1]));
    out[3] = in[2];
  }

  static HWY_INLINE void apply(const Floats (&in)[3], Floats (&out)[6]) {
    constexpr float kNearScale = 0.5F / (kNearSquared * (kNearSquared - kFarSquared));
    constexpr float kFarScale = 0.5F / (kFarSquared * (kFarSquared - kNearSquared));
    const Floats near_even = plus_times(in[0], kNearSquared, in[2]);
    const Floats far_even = plus_times(in[0], kFarSquared, in[2]);
    out[0] = times(1 / (kNearSquared * kFarSquared), in[0]);
    out[1] = times(kNearScale, plus_times(near_even, kNear, in[1]));
    out[2] = times(kNearScale, plus_times(near_even, -kNear, in[1]));
    out[3] = times(kFarScale, plus_times(far_even, kFar, in[1]));
    out[4] = times(kFarScale, plus_times(far_even, -kFar, in[1]));
    out[5] = in[2];
  }
};

struct Inputs {
  static HWY_INLINE void apply(const Floats (&in)[4], Floats (&out)[4]) {
    out[0] = hn::Sub(in[0], in[2]);
    out[1] = hn::Add(in[1], in[2]);
    out[2] = hn::Sub(in[2], in[1]);
    out[3] = hn::Sub(in[1], in[3]);
  }

  static HWY_INLINE void apply(const Floats (&in)[6], Floats (&out)[6]) {
    const Floats near_even = plus_times(in[4], -kFarSquared, in[2]);
    const Floats near_odd = plus_times(in[3], -kFarSquared, in[1]);
    const Floats far_even = plus_times(in[4], -kNearSquared, in[2]);
    const Floats far_odd = plus_times(in[3], -kNearSquared, in[1]);
    out[0] = plus_times(far_even, -kFarSquared, plus_times(in[2], -kNearSquared, in[0]));
    out[1] = plus_times(near_even, kNear, near_odd);
    out[2] = plus_times(near_even, -kNear, near_odd);
    out[3] = plus_times(far_even, kFar, far_odd);
    out[4] = plus_times(far_even, -kFar, far_odd);
    out[5] = plus_times(plus_times(in[5], -kNearSquared, in[3]), -kFarSquared, far_odd);
  }
};

struct Outputs {
  static HWY_INLINE void apply(const Floats (&in)[4], Floats (&out)[2]) {
    out[0] = hn::Add(in[0], hn::Add(in[1], in[2]));
    out[1] = hn::Sub(hn::Sub(in[1], in[2]), in[3]);
  }

  static HWY_INLINE void apply(const Floats (&in)[6], Floats (&out)[4]) {
    const Floats near_sum = hn::Add(in[1], in[2]);
    const Floats near_difference = hn::Sub(in[1], in[2]);
    const Floats far_sum = hn::Add(in[3], in[4]);
    const Floats far_difference = hn::Sub(in[3], in[4]);
    out[0] = hn::Add(in[0], hn::Add(near_sum, far_sum));
    out[1] = plus_times(times(kNear, near_difference), kFar, far_difference);
    out[2] = plus_times(times(kNearSquared, near_sum), kFarSquared, far_sum);
    out[3] = plus_times(plus_times(in[5], kNear * kNearSquared, near_difference),
                        kFar * kFarSquared, far_difference);
  }
};

template <class Line, int kIn, int kOut>
bool transform(Square<const float> source, Square<float> target, int64_t channels) {
  const Tag<float> tag;
  // A value minus itself is zero only if it is finite.
  Floats witness = hn::Zero(tag);
  for (int64_t channel = 0; channel < channels; channel += kLanes<float>) {
    Floats halfway[kOut][kIn];
    Floats out[kOut];
    for (int column = 0; column < kIn; ++column) {
      Floats in[kIn];
      unrolled<kIn>([&](int row) OPDOCK_VECTOR_BODY {
        in[row] = hn::LoadU(tag, source.at(row, column) + channel);
      });
      Line::apply(in, out);
      unrolled<kOut>([&](int row) OPDOCK_VECTOR_BODY { halfway[row][column] = out[row]; });
    }
    for (int row = 0; row < kOut; ++row) {
      Line::apply(halfway[row], out);
      unrolled<kOut>([&](int column) OPDOCK_VECTOR_BODY {
        hn::StoreU(out[column], tag, target.at(row, column) + channel);
        if constexpr (std::is_same_v<Line, Outputs>) {
          witness = hn::Or(witness, hn::Sub(out[column], out[column]));
        }
      });
    }
  }
  return hn::AllFalse(tag, hn::IsNaN(witness));
}

template <int kTile>
constexpr WinogradTransforms kTransforms{.weights = transform<Weights, 3, kTile + 2>,
                                         .inputs = transform<Inputs, kTile + 2, kTile + 2>,
                                         .outputs = transform<Outputs, kTile + 2, kTile>};

void choose_transforms(int64_t tile, WinogradTransforms& transforms) {
  transforms = tile == 2 ? kTransforms<2> : kTransforms<4>;
}

}  // namespace
}  // namespace opdock::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace opdock::cpu {

HWY_EXPORT(choose_transforms);

WinogradTransforms winograd_transforms(int64_t tile) {
  WinogradTransforms transforms{};
  HWY_DYNAMIC_DISPATCH(choose_transforms)(tile, transforms);
  return transforms;
}

}  // namespace opdock::cpu
#endif
