// Values that vary along a curve, known by their derivatives at one point of it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <utility>
#include <vector>

#include "opdock/operators.hpp"

namespace opdock::core::taylor {

/// A value, and then its derivatives from the first up. A null tensor stands for zeros.
using Jet = std::vector<Tensor>;

/// The sum over `j` up to `order` of the binomial coefficient times the product of `factors(j)`.
/// A null factor makes its term zero.
Tensor leibniz_sum(int order, const std::function<std::pair<Tensor, Tensor>(int)>& factors);

class Algebra;

/// A jet whose entries are computed when they are first asked for, so that a function's derivative
/// may be defined by the function. Each entry has only the shape that its own operands give it.
class Series {
 public:
  /// Gives an entry of `self`, and may ask that for earlier ones.
  using Entry = std::function<Tensor(Series self, int order)>;

  Series() = default;

  explicit operator bool() const { return terms_ != nullptr; }
  auto operator<=>(const Series&) const = default;

  Tensor operator[](int order) const;
  DType dtype() const { return terms_->dtype; }
  bool is_constant() const { return terms_->is_constant; }
  Algebra& algebra() const { return terms_->algebra; }
  /// A constant of the same dtype.
  Series number(double value) const;

 private:
  friend class Algebra;

  struct Terms {
    Algebra& algebra;
    DType dtype;
    bool is_constant;
    Entry entry;
    Jet known{};
  };

  explicit Series(Terms& terms) : terms_(&terms) {}

  Terms* terms_ = nullptr;
};

/// Owns the series of one formula, which refer to each other in cycles.
class Algebra {
 public:
  explicit Algebra(int order) : order_(order) {}
  Algebra(const Algebra&) = delete;
  Algebra& operator=(const Algebra&) = delete;

  /// The highest that is wanted.
  int order() const { return order_; }

  Series varying(DType dtype, Series::Entry entry) { return add(dtype, false, std::move(entry)); }
  Series constant(DType dtype, std::function<Tensor()> value);
  Series scalar(DType dtype, const od_value& number);
  Series given(Jet jet);

  /// What `apply` has made of some operands, so that sin and cos find each other.
  std::map<std::tuple<od_function, Series, Series>, Series> applied;

 private:
  Series add(DType dtype, bool is_constant, Series::Entry entry) {
    return Series(terms_.emplace_back(Series::Terms{*this, dtype, is_constant, std::move(entry)}));
  }

  int order_;
  std::deque<Series::Terms> terms_;
};

/// A base function other than `cast` and `where`, of operands of one dtype.
Series apply(od_function function, Series first, Series second = {});
Series converted(Series series, DType dtype);
Series select(Series condition, Series chosen, Series other);

inline Series operator+(Series left, Series right) { return apply(OD_FN_ADD, left, right); }
inline Series operator-(Series left, Series right) { return apply(OD_FN_SUB, left, right); }
inline Series operator*(Series left, Series right) { return apply(OD_FN_MUL, left, right); }
inline Series operator/(Series left, Series right) { return apply(OD_FN_DIV, left, right); }
inline Series operator-(Series series) { return apply(OD_FN_NEG, series); }
inline Series operator+(Series left, double right) { return left + left.number(right); }
inline Series operator-(double left, Series right) { return right.number(left) - right; }
inline Series operator*(double left, Series right) { return right.number(left) * right; }
inline Series operator/(double left, Series right) { return right.number(left) / right; }

/// -1 where it is negative just past the point, and 1 elsewhere.
Series side_of(Series series);

}  // namespace opdock::core::taylor
