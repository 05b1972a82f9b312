#include "core/taylor/rules.hpp"

#include "core/dispatch/call.hpp"
#include "core/dispatch/results.hpp"
#include "core/taylor/slopes.hpp"
#include "opdock/args/primitives/ordering.hpp"
#include "opdock/args/primitives/reduction.hpp"
#include "opdock/args/primitives/scatter.hpp"
#include "opdock/args/primitives/windows.hpp"
#include "registry/formula.hpp"

namespace opdock::core::taylor {
namespace {

/// Gives the result's derivative of one order, or null for zeros.
using Rule = std::function<Tensor(int order)>;

Series formula_series(const Step& step, Algebra& algebra) {
  if (step.op.rule == "sinc") {
    const DType dtype = step.result().dtype();
    const Series input = algebra.given(step.jet_of(step.args[0].as.tensor));
    return converted(sinc(converted(input, widened(dtype))), dtype);
  }
  ValueArena arena;
  const Values map =
      step.op.rule == "map" ? step.args : build_formula(step.op, step.args).map_args(arena);
  std::vector<Series> made;
  for (const od_instruction& instruction : instructions_of(map[0])) {
    const auto operand = [&](int place) {
      return instruction.operands[place] < 0 ? Series() : made[instruction.operands[place]];
    };
    const auto given = [&](const od_value& value) {
      return is_tensor(value) ? algebra.given(step.jet_of(value.as.tensor))
                              : algebra.scalar(instruction.dtype, value);
    };
    switch (instruction.function) {
      case OD_FN_INPUT:
        made.push_back(given(items_of(map[1])[instruction.operands[0]]));
        break;
      case OD_FN_CONSTANT:
        made.push_back(given(instruction.constant));
        break;
      case OD_FN_CAST:
        made.push_back(converted(operand(0), instruction.dtype));
        break;
      case OD_FN_WHERE:
        made.push_back(select(operand(0), operand(1), operand(2)));
        break;
      default:
        made.push_back(apply(instruction.function, operand(0), operand(1)));
    }
  }
  return made.back();
}

Tensor call_with(const Step& step, Values args) {
  Results results(step.op);
  call_without_writing(*Context::current().get(), step.op, args, results.data());
  return Tensor::retain(results.values()[0].as.tensor);
}

Tensor input_derivative(const Step& step, int order) {
  return step.jet_of(step.args[0].as.tensor)[order];
}

/// For an op that is linear in all its operands together, indices apart.
Tensor linear(const Step& step, int order) {
  std::vector<Tensor> operands;
  bool varies = false;
  ValueArena arena;
  const std::span<od_value> args = arena.copy(step.args);
  for (size_t index = 0; index < args.size(); ++index) {
    if (step.op.args[index].promoted) {
      args[index] = arena.replace_tensors(args.subspan(index, 1), [&](od_tensor* operand) {
        const Tensor rate = step.jet_of(operand)[order];
        varies = varies || rate;
        return operands
            .emplace_back(rate ? rate
                               : ops::broadcast_to(ops::zeros({}, operand->dtype),
                                                   TensorView(operand).sizes()))
            .get();
      })[0];
    }
  }
  return varies ? call_with(step, args) : Tensor();
}

/// For an op that is linear in each of two operands. Other tensors after those are left out.
Rule bilinear(const Step& step, size_t first, size_t second) {
  return [&step, first, second, left = step.jet_of(step.args[first].as.tensor),
          right = step.jet_of(step.args[second].as.tensor)](int order) {
    std::vector<od_value> args(step.args.begin(), step.args.end());
    std::replace_if(args.begin() + static_cast<ptrdiff_t>(second), args.end(), is_tensor, kNone);
    const Tensor one = ops::ones({}, step.result().dtype());
    return leibniz_sum(order, [&](int own) {
      args[first] = to_value(left[own]);
      args[second] = to_value(right[order - own]);
      return std::pair(left[own] && right[order - own] ? call_with(step, args) : Tensor(), one);
    });
  };
}

Rule convolution(const Step& step) {
  return [&step, product = bilinear(step, 0, 1)](int order) {
    Tensor sum = product(order);
    const Tensor rate =
        is_none(step.args[2]) ? Tensor() : step.jet_of(step.args[2].as.tensor)[order];
    if (!rate) {
      return sum;
    }
    const Tensor bias = ops::reshape(ops::cast(rate, step.result().dtype()),
                                     Dims{-1}.append(Dims::filled(step.result().rank() - 2, 1)));
    return sum ? sum + bias : bias;
  };
}

/// Elements that tie for the extreme share it equally.
Rule extreme(const Step& step) {
  const Tensor input = Tensor::retain(step.args[0].as.tensor);
  const args::Reduce reduce(step.args);
  const Dims axes = reduce.axes();
  const Tensor wins = ops::equal(input, ops::reduce(input, reduce.operation(), axes, true));
  return [=, &step, count = ops::sum(wins, axes, reduce.keep_dims())](int order) {
    const Tensor rate = input_derivative(step, order);
    return rate ? ops::sum(ops::where(wins, rate, 0), axes, reduce.keep_dims()) / count : rate;
  };
}

/// For a result whose elements are those of the input at `indices` of an axis, once it has `sizes`.
Rule chosen(const Step& step, const Dims& sizes, int64_t axis, const Tensor& indices) {
  return [=, &step](int order) {
    const Tensor rate = input_derivative(step, order);
    return rate ? ops::reshape(ops::gather_elements(ops::reshape(rate, sizes), axis, indices),
                               step.result().sizes())
                : rate;
  };
}

Rule window_maxima(const Step& step) {
  std::vector<od_value> args(step.args.begin(), step.args.end());
  args[*step.op.find_parameter("return_indices")] = to_value(true);
  Results results(step.op);
  call_without_writing(*Context::current().get(), step.op, args, results.data());
  const auto flat = [](TensorView tensor) {
    return tensor.sizes().slice(0, 2).append(Dims{product(tensor.sizes().from(2))});
  };
  const Tensor indices = Tensor::retain(results.values()[1].as.tensor);
  return chosen(step, flat(tensor_of(step.args[0])), 2,
                ops::reshape(indices, flat(indices.view())));
}

bool is_linear(const Step& step) {
  const std::string_view name = step.op.name;
  if (name == "reduce") {
    return args::Reduce(step.args).operation() <= ReduceOperation::mean;
  }
  if (name == "scan") {
    return args::Scan(step.args).operation() == ScanOperation::sum &&
           !args::Scan(step.args).decay();
  }
  if (name == "scatter_along") {
    return args::ScatterAlong(step.args).combination() <= Combination::sub;
  }
  if (name == "pool") {
    return args::Pool(step.args).mode() == PoolMode::mean;
  }
  return step.op.kind == OD_KIND_VIEW || name == "copy" || name == "cat" || name == "gather";
}

Rule primitive_rule(const Step& step) {
  const std::string_view name = step.op.name;
  if (is_linear(step)) {
    return [&step](int order) { return linear(step, order); };
  }
  if (name == "matmul" || name == "gather_sum") {
    return bilinear(step, 0, name == "matmul" ? 1 : 2);
  }
  if (name == "conv") {
    return convolution(step);
  }
  if (name == "pool") {
    return window_maxima(step);
  }
  if (name == "reduce" && args::Reduce(step.args).operation() != ReduceOperation::prod) {
    return extreme(step);
  }
  if (name == "stable_sort") {
    return chosen(step, step.result().sizes(), args::StableSort(step.args).axis(),
                  Tensor::retain(step.results[1].as.tensor));
  }
  fail(OD_UNSUPPORTED, "there is no rule for the derivative of this call of ", name);
}

}  // namespace

Jet differentiate(const Step& step) {
  Algebra algebra(step.order);
  Rule rule;
  if (step.op.kind == OD_KIND_FORMULA || step.op.rule == "map") {
    rule = [series = formula_series(step, algebra)](int order) { return series[order]; };
  } else {
    rule = primitive_rule(step);
  }
  Jet jet{step.result()};
  const Dims sizes = jet[0].sizes();
  for (int order = 1; order <= step.order; ++order) {
    const Tensor rate = rule(order);
    jet.push_back(rate && rate.sizes() != sizes ? ops::broadcast_to(rate, sizes) : rate);
  }
  return jet;
}

}  // namespace opdock::core::taylor
