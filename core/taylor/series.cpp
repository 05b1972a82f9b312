#include "core/taylor/series.hpp"

#include "core/dispatch/call.hpp"
#include "core/taylor/slopes.hpp"
#include "registry/base_functions.hpp"
#include "registry/catalog.hpp"
#include "registry/formula.hpp"

namespace opdock::core::taylor {
namespace {

/// Through `map`, since the op of the same name may promote its operands or refuse them.
Tensor evaluate(od_function function, DType dtype, const Tensor& first, const Tensor& second) {
  FormulaWriter writer;
  const auto place = [&](const Tensor& operand) {
    return operand ? writer.operand(to_value(operand), operand.dtype()) : -1;
  };
  const int left = place(first);
  const int result = writer.apply(function, dtype, left, place(second));
  ValueArena arena;
  return call_for_tensor(*Context::current().get(), builtin("map"),
                         std::move(writer).finish(result).map_args(arena));
}

Tensor plus(const Tensor& left, const Tensor& right) {
  return left && right ? left + right : left ? left : right;
}

Tensor minus(const Tensor& left, const Tensor& right) {
  return !right ? left : left ? left - right : -right;
}

Tensor or_zero(const Tensor& entry, DType dtype) { return entry ? entry : ops::zeros({}, dtype); }

/// Operands that are equal at the point compare as they do just past it. Then a smooth function
/// that is written with kinks, as logaddexp is with `maximum` and `abs`, has the right derivatives.
Tensor compare(od_function function, Series left, Series right) {
  const auto difference = [&](int order) {
    return minus(left[order], right ? right[order] : Tensor());
  };
  Tensor plain = evaluate(function, bool_, left[0], right ? right[0] : Tensor());
  Tensor leading;
  for (int order = left.algebra().order(); order > 0; --order) {
    if (const Tensor gap = difference(order)) {
      leading = leading ? ops::where(ops::equal(gap, 0), leading, gap) : gap;
    }
  }
  if (!leading) {
    return plain;
  }
  return ops::where(
      ops::logical_and(ops::equal(difference(0), 0), ops::abs(leading) > 0),
      evaluate(function, bool_, leading, right ? ops::zeros({}, left.dtype()) : Tensor()), plain);
}

/// The chain rule, for one operand: the derivative of the result is `slope` times the operand's.
Tensor chained(Series slope, Series operand, int order) {
  Tensor moves;
  const Tensor sum = leibniz_sum(order - 1, [&](int own) {
    const Tensor rate = operand[order - own];
    if (rate) {
      moves = moves ? ops::logical_or(moves, rate) : ops::cast(rate, bool_);
    }
    return std::pair(rate ? slope[own] : Tensor(), rate);
  });
  // An element that stands still changes nothing, even where the slope is not finite.
  return sum ? ops::where(moves, sum, 0) : sum;
}

Series::Entry by_slopes(od_function function, Series first, Series second) {
  return [=, slopes = std::array<Series, 2>()](Series self, int order) mutable {
    Tensor sum;
    for (const int place : {0, 1}) {
      const Series operand = place == 0 ? first : second;
      if (operand && !operand.is_constant()) {
        slopes[place] = slopes[place] ? slopes[place] : slope(function, place, first, second, self);
        sum = plus(sum, chained(slopes[place], operand, order));
      }
    }
    return sum;
  };
}

/// A function that is made of pieces of simpler ones, as the piece that holds past the point.
Series piece_of(od_function function, Series x, Series y) {
  switch (function) {
    case OD_FN_MAXIMUM:
      return select(apply(OD_FN_LESS, x, y), y, x);
    case OD_FN_MINIMUM:
      return select(apply(OD_FN_LESS, y, x), y, x);
    case OD_FN_ABS:
      return is_complex(x.dtype()) ? apply(OD_FN_HYPOT, apply(OD_FN_REAL, x), apply(OD_FN_IMAG, x))
                                   : side_of(x) * x;
    case OD_FN_COPYSIGN:
      return select(apply(OD_FN_SIGNBIT, y), -side_of(x), side_of(x)) * x;
    case OD_FN_NEXTAFTER:
      return x;
    default:
      return {};
  }
}

/// The entries from the first derivative up.
Series::Entry derivatives_of(od_function function, Series x, Series y) {
  switch (function) {
    case OD_FN_ADD:
      return [=](Series, int order) { return plus(x[order], y[order]); };
    case OD_FN_SUB:
      return [=](Series, int order) { return minus(x[order], y[order]); };
    case OD_FN_NEG:
    case OD_FN_REAL:
    case OD_FN_IMAG:
    case OD_FN_COMPLEX:
      return [=](Series self, int order) {
        return x[order] || (y && y[order])
                   ? evaluate(function, self.dtype(), or_zero(x[order], x.dtype()),
                              y ? or_zero(y[order], y.dtype()) : Tensor())
                   : Tensor();
      };
    case OD_FN_MUL:
      return [=](Series, int order) {
        return leibniz_sum(order, [&](int own) { return std::pair(x[own], y[order - own]); });
      };
    case OD_FN_DIV:
      return [=](Series self, int order) {
        const Tensor rest = minus(x[order], leibniz_sum(order, [&](int own) {
                                    return own < order && y[order - own]
                                               ? std::pair(self[own], y[order - own])
                                               : std::pair<Tensor, Tensor>();
                                  }));
        return rest ? rest / y[0] : rest;
      };
    default:
      if (const Series piece = piece_of(function, x, y)) {
        return [=](Series, int order) { return piece[order]; };
      }
      return by_slopes(function, x, y);
  }
}

bool is_step_function(od_function function) {
  constexpr std::array kSteps{OD_FN_FLOOR,      OD_FN_CEIL,         OD_FN_TRUNC,
                              OD_FN_ROUND_EVEN, OD_FN_TRUNCATE_DIV, OD_FN_FLOOR_DIVIDE};
  return std::ranges::count(kSteps, function) > 0;
}

Series make(od_function function, Series x, Series y) {
  const BaseFunction::Typing typing = kBaseFunctions[function].typing;
  const DType dtype = result_dtype(typing, x.dtype());
  const auto value = [=] { return evaluate(function, dtype, x[0], y ? y[0] : Tensor()); };
  if ((x.is_constant() && (!y || y.is_constant())) || is_step_function(function)) {
    return x.algebra().constant(dtype, value);
  }
  if (typing == BaseFunction::Typing::comparison) {
    return x.algebra().constant(dtype, [=] { return compare(function, x, y); });
  }
  return x.algebra().varying(dtype,
                             [=, later = derivatives_of(function, x, y)](Series self, int order) {
                               return order == 0 ? value() : later(self, order);
                             });
}

}  // namespace

Tensor leibniz_sum(int order, const std::function<std::pair<Tensor, Tensor>(int)>& factors) {
  Tensor sum;
  double binomial = 1;
  for (int own = 0; own <= order; ++own) {
    if (const auto [left, right] = factors(own); left && right) {
      sum = !sum && binomial == 1 ? left * right
                                  : ops::addcmul(or_zero(sum, left.dtype()), left, right, binomial);
    }
    binomial = binomial * (order - own) / (own + 1);
  }
  return sum;
}

Tensor Series::operator[](int order) const {
  if (is_constant() && order > 0) {
    return {};
  }
  Jet& known = terms_->known;
  while (std::ssize(known) <= order) {
    Tensor next = terms_->entry(*this, static_cast<int>(known.size()));
    known.push_back(std::move(next));
  }
  return known[order];
}

Series Series::number(double value) const { return algebra().scalar(dtype(), to_value(value)); }

Series Algebra::constant(DType dtype, std::function<Tensor()> value) {
  return add(dtype, true, [value = std::move(value)](Series, int) { return value(); });
}

Series Algebra::scalar(DType dtype, const od_value& number) {
  return constant(dtype, [=] { return ops::cast(Operand(number), dtype); });
}

Series Algebra::given(Jet jet) {
  const DType dtype = jet.front().dtype();
  const bool is_constant =
      std::none_of(jet.begin() + 1, jet.end(), [](auto& it) { return bool(it); });
  return add(dtype, is_constant, [jet = std::move(jet)](Series, int order) { return jet[order]; });
}

Series apply(od_function function, Series first, Series second) {
  Series& result = first.algebra().applied[{function, first, second}];
  return result = result ? result : make(function, first, second);
}

Series converted(Series series, DType dtype) {
  if (series.dtype() == dtype) {
    return series;
  }
  if (series.is_constant() || !(is_floating(dtype) || is_complex(dtype))) {
    return series.algebra().constant(dtype, [=] { return ops::cast(series[0], dtype); });
  }
  return series.algebra().varying(dtype, [=](Series, int order) {
    return series[order] ? ops::cast(series[order], dtype) : Tensor();
  });
}

Series select(Series condition, Series chosen, Series other) {
  const DType dtype = chosen.dtype();
  const auto entry = [=](Series, int order) {
    return chosen[order] || other[order] ? ops::where(condition[0], or_zero(chosen[order], dtype),
                                                      or_zero(other[order], dtype))
                                         : Tensor();
  };
  return chosen.is_constant() && other.is_constant()
             ? chosen.algebra().constant(dtype, [=] { return entry({}, 0); })
             : chosen.algebra().varying(dtype, entry);
}

Series side_of(Series series) {
  return select(apply(OD_FN_LESS, series, series.number(0)), series.number(-1), series.number(1));
}

}  // namespace opdock::core::taylor
