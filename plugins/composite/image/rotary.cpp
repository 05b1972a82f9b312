#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"
#include "plugins/composite/tables.hpp"

namespace opdock::composites {

Tensor rotary_position_embedding(const Tensor& x, const Tensor& cos, const Tensor& sin,
                                 int64_t mode) {
  require(mode <= 1, "mode must be 0 or 1, not ", mode);
  const Dims sizes = x.sizes();
  require(!sizes.empty() && sizes.back() % 2 == 0,
          "the last axis of x must have an even size, and its shape is ", sizes);
  require(broadcast(broadcast(cos.sizes(), sin.sizes()), sizes) == sizes, "cos is ", cos.sizes(),
          " and sin is ", sin.sizes(), ": both must broadcast to x, which is ", sizes);
  const int64_t length = sizes.back();
  const Tensor signs = table(length, [&](int64_t index) {
    return (mode == 0 ? index < length / 2 : index % 2 == 0) ? -1.0F : 1.0F;
  });
  const Tensor sines = widen(sin) * signs;
  if (mode == 1) {
    const Tensor partners =
        ops::gather(x, table(length, [](int64_t index) { return index ^ 1; }), -1);
    return as((widen(x) * widen(cos)) + (widen(partners) * sines), x.dtype());
  }
  // As two rows, the halves change places in a view.
  const Dims split = spliced(sizes, sizes.size() - 1, sizes.size(), {2, length / 2});
  const auto halves = [&](const Tensor& whole) {
    return ops::reshape(ops::broadcast_to(whole, sizes), split);
  };
  const Tensor partners = ops::slice_axis(halves(x), -2, {}, {}, -1);
  const Tensor turned = (widen(halves(x)) * widen(halves(cos))) + (widen(partners) * halves(sines));
  return ops::reshape(as(turned, x.dtype()), sizes);
}

}  // namespace opdock::composites
