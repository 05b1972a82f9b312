// One call to try, as a recipe: its data is made from a seed when it runs.
#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "opdock/tensor.hpp"
#include "registry/schema.hpp"

namespace opdock::conformance {

enum class Fill : uint8_t {
  ordinary,  // Normally distributed floats, and small integers other than zero.
  positive,
  large,    // Floats whose exponential overflows float32, and integers of the whole range.
  special,  // Ordinary, with a few NaNs, infinities, zeros and extreme integers.
  nans,     // Ordinary, with a few NaNs.
  edges,    // Each pair of a dtype's edge values, in two operands, and then its whole range.
  edges_without_zero,
  ties,      // A few distinct values, with both zeros.
  tenths,    // Each float is 0.1, whose sum drifts if anything's does.
  dominant,  // Matrices with 2 on the diagonal, beside which the rest of a row is small.
  range,     // Whole numbers from `Operand::low` to `Operand::high`.
  rising,    // Integers that rise unevenly from `low` to `high`, as the bounds of rows do.
};

/// How a tensor lies in memory.
enum class Arrangement : uint8_t {
  dense,
  misaligned,  // Dense, from one element past an aligned address.
  transposed,  // The last two axes are swapped.
  channels_last,
  reversed,  // Every stride is negative.
  padded,    // There is a gap after each row.
  spaced,    // There is a gap after each element.
  repeated,  // The first stride is zero.
};

struct Operand {
  DType dtype;
  Dims sizes;
  Fill fill = Fill::ordinary;
  Arrangement arrangement = Arrangement::dense;
  int64_t low = 0;
  int64_t high = 0;
  bool is_constant = false;  // The case then runs as a model, whose kernels may pack it.
};

using Code = std::vector<od_instruction>;

struct Argument {
  using List = std::vector<Argument>;

  Argument(od_value plain = kDefault) : value(plain) {}
  Argument(const Operand& operand) : value(operand) {}
  Argument(Code code) : value(std::move(code)) {}
  Argument(List items) : value(std::move(items)) {}
  Argument(const Dims& integers) : value(List(integers.begin(), integers.end())) {}
  Argument(const char* choice) : value(to_value(std::string_view(choice))) {}
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  Argument(T plain) : value(to_value(plain)) {}

  /// Null if it holds something else.
  template <class T>
  T* as() {
    return std::get_if<T>(&value);
  }
  template <class T>
  const T* as() const {
    return std::get_if<T>(&value);
  }

  std::variant<od_value, Operand, Code, List> value;
};

/// How far a float may be from the reference. docs/conformance.md gives the reasons.
struct Tolerance {
  enum class Kind : uint8_t {
    identical,  // The reference, rounded once.
    equal,      // The same, but a zero may have either sign.
    function,   // `factor` ULP.
    terms,      // `factor` roundoffs of the result that the operands' magnitudes give.
    general,    // `factor` roundoffs of the size of the results.
  };

  Kind kind = Kind::identical;
  double factor = 0;
  int half_roundings = 0;  // Of intermediate results, in a half type.
  double declared = 0;     // By a manifest's warning: a share of the result's size, or of 1.
};

struct Case {
  const Schema* op;
  Argument::List args;  // One for each parameter.
  Tolerance tolerance{};
  Arrangement output = Arrangement::dense;  // Dense is in the order of axes that the core chooses.
  bool in_place = false;                    // The output is the first operand.
  bool widens = true;                       // The reference is computed in float64.
  bool is_essential = false;                // It is never sampled away.
  std::string_view function{};              // The declared base function that it stands for.

  Argument& operator[](std::string_view parameter);
  /// A copy with one argument replaced.
  Case with(std::string_view parameter, Argument argument) const;
  /// A copy whose operands, other than indices and masks, are filled in another way.
  Case filled(Fill fill) const;

  std::vector<Operand*> operands();
  std::vector<const Operand*> operands() const;
  int64_t element_count() const;
  bool has_constants() const;

  /// The arguments of a call, with `tensors` in the places of the operands.
  std::span<od_value> bind(std::span<const Tensor> tensors, ValueArena& arena) const;
  std::vector<Tensor> placeholders(Context context) const;
  /// As in "add(input=float32[2, 3] reversed, other=1.5)".
  std::string describe() const;
};

/// The inverse of `Case::bind`, for one value.
Argument argument_of(const od_value& value, const std::function<Operand(TensorView)>& operand);

}  // namespace opdock::conformance
