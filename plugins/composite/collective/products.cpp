// Products of matrices that are spread over ranks. Each rank multiplies one block while the next
// is on its way. They run step by step, since which block that is depends on the rank.
#include "composites.hpp"
#include "plugins/composite/axes.hpp"
#include "plugins/composite/conversions.hpp"

namespace opdock::composites {
namespace {

/// The arguments that the two ops share.
struct SharedProduct {
  const Tensor& input;
  const Tensor& x2;
  const Tensor& bias;
  std::string_view group;
  int64_t world_size;
  int64_t comm_turn;
  bool trans_input;
  bool trans_x2;

  Tensor left() const { return trans_input ? ops::transpose(input, {1, 0}) : input; }
  Tensor right() const { return trans_x2 ? ops::transpose(x2, {1, 0}) : x2; }
  Tensor finish(const Tensor& sums) const { return as(bias ? sums + bias : sums, input.dtype()); }

  std::string describe() const {
    return text("input ", input.dtype(), input.sizes(), trans_input ? " transposed" : "", ", x2 ",
                x2.dtype(), x2.sizes(), trans_x2 ? " transposed" : "",
                bias ? text(", bias ", bias.dtype(), bias.sizes()) : "", ", group \"", group,
                "\" of ", world_size, comm_turn != 0 ? text(", comm_turn ", comm_turn) : "");
  }

  void check() const {
    constexpr int64_t kMostRanks = 1 << 16;
    require(world_size <= kMostRanks, "world_size must be at most ", kMostRanks);
    require(comm_turn == 0, "comm_turn must be 0, not ", comm_turn);
    require_exact_rank(input, 2, "input");
    require_exact_rank(x2, 2, "x2");
    require(input.size(trans_input ? 0 : 1) == x2.size(trans_x2 ? 1 : 0),
            "inner sizes differ: input is ", input.sizes(), " and x2 is ", x2.sizes());
    for (const auto& [other, name] : {std::pair(&x2, "x2"), std::pair(&bias, "bias")}) {
      if (*other && other->dtype() != input.dtype()) {
        fail(OD_INVALID_TYPE, name, " must be ", input.dtype(), ", as input is, not ",
             other->dtype());
      }
    }
    if (bias) {
      require_shape(bias, {x2.size(trans_x2 ? 0 : 1)}, "bias");
    }
  }
};

/// Gives this process's rank. The ranks compare their calls before any checks its own, so that all
/// fail together, and none is left to wait for one that has given up.
template <class Describe, class Check>
int64_t join(const SharedProduct& call, const Describe& describe_op, const Check& check_op) {
  if (Context::current().get()->scope != nullptr) {
    try {
      call.check();
      check_op();
    } catch (const Error& error) {
      // A graph keeps the call with results of unknown type, and so fails when it runs.
      fail(call.world_size > 1 ? OD_NOT_KNOWN : error.code(), error.what());
    }
    return 0;
  }
  const std::string claim =
      call.world_size == 1 ? "world_size 1" : text(describe_op(), " of ", call.describe());
  const Using on_cpu(Context::current().device("cpu"));
  const Tensor agreed = ops::group_agree(call.group, claim);
  const std::span<const int64_t> place = agreed.values<const int64_t>();
  if (place[1] != call.world_size) {
    fail(OD_INVALID_ARGUMENT, "world_size is ", call.world_size, ", and the group has ", place[1],
         place[1] == 1 ? " rank: start several with mpiexec" : " ranks");
  }
  call.check();
  check_op();
  return place[0];
}

constexpr std::array<std::string_view, 4> kRankReductions{"sum", "prod", "max", "min"};

Tensor combine_ranks(RankReduction reduction, const Tensor& left, const Tensor& right) {
  switch (reduction) {
    case RankReduction::sum:
      return left + right;
    case RankReduction::prod:
      return left * right;
    case RankReduction::max:
      return ops::maximum(left, right);
    default:
      return ops::minimum(left, right);
  }
}

}  // namespace

std::tuple<Tensor, Tensor> exchange_beside_matmul(const Tensor& sent, std::string_view group,
                                                  int64_t distance, const Tensor& input,
                                                  const Tensor& other) {
  return {ops::exchange(sent, group, distance), ops::matmul(input, other)};
}

std::tuple<Tensor, Tensor> all_gather_matmul(const Tensor& input, const Tensor& x2,
                                             std::string_view group, int64_t world_size,
                                             const Tensor& bias, int64_t gather_index,
                                             bool gather_output, int64_t comm_turn,
                                             bool trans_input, bool trans_x2) {
  const SharedProduct call{input, x2, bias, group, world_size, comm_turn, trans_input, trans_x2};
  const auto describe = [&] {
    return text("a gather", gather_index == 0 ? "" : text(" with gather_index ", gather_index),
                gather_output ? "" : " without gather_output");
  };
  const int64_t rank = join(call, describe, [&] {
    require(gather_index == 0, "gather_index must be 0, not ", gather_index);
  });
  // A half type is rounded once, after the bias.
  const auto operand = [&](const Tensor& matrix) { return bias ? widen(matrix) : matrix; };
  const Tensor right = operand(call.right());
  std::vector<Tensor> blocks(world_size);
  std::vector<Tensor> products(world_size);
  int64_t owner = rank;
  blocks[rank] = trans_input && world_size > 1 ? ops::copy(call.left()) : call.left();
  for (int64_t distance = 1; distance < world_size; ++distance) {
    const int64_t next = (rank - distance + world_size) % world_size;
    std::tie(blocks[next], products[owner]) =
        ops::exchange_beside_matmul(blocks[rank], group, distance, operand(blocks[owner]), right);
    owner = next;
  }
  products[owner] = ops::matmul(operand(blocks[owner]), right);
  return {call.finish(world_size == 1 ? products[0] : ops::cat(products)),
          gather_output ? ops::cat(blocks) : ops::zeros({0}, input.dtype())};
}

Tensor matmul_reduce_scatter(const Tensor& input, const Tensor& x2, std::string_view group,
                             int64_t world_size, RankReduction reduce_op, const Tensor& bias,
                             int64_t comm_turn, bool trans_input, bool trans_x2) {
  const SharedProduct call{input, x2, bias, group, world_size, comm_turn, trans_input, trans_x2};
  const std::string_view reduction = kRankReductions.at(static_cast<size_t>(reduce_op));
  const auto row_count = [&] { return input.size(trans_input ? 1 : 0); };
  const int64_t rank = join(
      call, [&] { return text("a scattered ", reduction); },
      [&] {
        require(row_count() % world_size == 0, "the product has ", row_count(),
                " rows, which is not a multiple of world_size, ", world_size);
        if (is_complex(input.dtype()) && reduce_op >= RankReduction::max) {
          fail(OD_INVALID_TYPE, "complex numbers have no ", reduction);
        }
      });
  if (world_size == 1 && !bias) {
    return ops::matmul(call.left(), call.right());
  }
  // The terms of a half type travel in float32, so that their sum is rounded once.
  const Tensor left = widen(call.left());
  const Tensor right = widen(call.right());
  const int64_t share = row_count() / world_size;
  const auto rows_for = [&](int64_t distance) {
    const int64_t first = (rank + distance) % world_size * share;
    return ops::slice_axis(left, 0, first, first + share);
  };
  Tensor term = ops::matmul(rows_for(1), right);
  Tensor others;
  for (int64_t distance = 1; distance < world_size; ++distance) {
    Tensor received;
    std::tie(received, term) =
        ops::exchange_beside_matmul(term, group, distance, rows_for(distance + 1), right);
    others = others ? combine_ranks(reduce_op, others, received) : received;
  }
  return call.finish(others ? combine_ranks(reduce_op, others, term) : term);
}

}  // namespace opdock::composites
