// The kernels of `exchange` and `exchange_beside_matmul`, over a plugin's own way to move bytes.
#pragma once

#include <functional>

#include "opdock/args/system/collectives.hpp"
#include "opdock/call.hpp"
#include "plugins/collective/group.hpp"

namespace opdock::collective {

/// Both tensors are contiguous, and of one size.
struct Transfer {
  TensorView sent;
  TensorView received;
  int64_t distance;

  size_t bytes() const { return sent.count() * bytes_of(sent.dtype()); }

  /// What the ranks compare before any sends: unequal sizes would overrun or starve a receive.
  std::string claim() const {
    return text("an exchange of ", sent.dtype(), sent.sizes(), " at distance ", distance);
  }
};

/// Starts the transfer, calls `meanwhile` if there is one, and finishes it even if that throws.
/// It fails on every rank, with nothing sent, unless their claims are equal.
using Transport = void(Call& call, const Transfer& transfer,
                       const std::function<void()>& meanwhile);

/// For a transport: its memory must not be freed while the transfer is under way.
inline void run_then_finish(const std::function<void()>& meanwhile,
                            const std::function<void()>& finish) {
  try {
    if (meanwhile) {
      meanwhile();
    }
  } catch (...) {
    finish();
    throw;
  }
  finish();
}

/// A kernel's operand or output as a tensor that ops take.
inline Tensor borrow(TensorView view, Context context) {
  const od_tensor& raw = *view.get();
  return Tensor::wrap({.struct_size = sizeof(od_buffer),
                       .flags = 0,
                       .dtype = raw.dtype,
                       .rank = raw.rank,
                       .sizes = raw.sizes,
                       .strides = raw.strides,
                       .memory = {raw.data, raw.offset},
                       .release = nullptr,
                       .user = nullptr},
                      context);
}

template <Transport kTransport>
void exchange(Call& call) {
  const args::Exchange args(call.args());
  require_world(args.group());
  kTransport(call, {args.sent(), call.output(0), args.distance()}, nullptr);
}

/// The product goes through dispatch, so the platform's best kernel computes it.
template <Transport kTransport>
void exchange_beside_matmul(Call& call) {
  const args::ExchangeBesideMatmul args(call.args());
  require_world(args.group());
  const Context context = call.raw().context;
  const Using in_use(context);
  const Tensor given = borrow(args.sent(), context);
  const Tensor sent = given.is_contiguous() ? given : Op("copy")(given);
  kTransport(call, {sent.view(), call.output(0), args.distance()}, [&] {
    Op("matmul").into(borrow(call.output(1), context), borrow(args.input(), context),
                      borrow(args.other(), context));
  });
}

}  // namespace opdock::collective
