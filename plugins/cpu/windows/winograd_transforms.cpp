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
    const Floats ends = hn::Add(in[0], in[2]);
    const Floats weighted_ends = plus_times(in[0], 4, in[2]);
    out[0] = times(0.25F, in[0]);
    out[1] = times(-1.0F / 6, hn::Add(ends, in[1]));
    out[2] = times(-1.0F / 6, hn::Sub(ends, in[1]));
    out[3] = times(1.0F / 24, plus_times(weighted_ends, 2, in[1]));
    out[4] = times(1.0F / 24, plus_times(weighted_ends, -2, in[1]));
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
    const Floats even = plus_times(in[4], -4, in[2]);
    const Floats odd = plus_times(in[3], -4, in[1]);
    const Floats even_difference = hn::Sub(in[4], in[2]);
    const Floats odd_difference = hn::Sub(in[3], in[1]);
    out[0] = plus_times(even_difference, 4, hn::Sub(in[0], in[2]));
    out[1] = hn::Add(even, odd);
    out[2] = hn::Sub(even, odd);
    out[3] = plus_times(even_difference, 2, odd_difference);
    out[4] = plus_times(even_difference, -2, odd_difference);
    out[5] = plus_times(hn::Sub(in[5], in[3]), -4, odd_difference);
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
    out[1] = plus_times(near_difference, 2, far_difference);
    out[2] = plus_times(near_sum, 4, far_sum);
    out[3] = hn::Add(plus_times(near_difference, 8, far_difference), in[5]);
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
