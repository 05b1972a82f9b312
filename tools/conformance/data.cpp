#include "tools/conformance/data.hpp"

#include <cmath>
#include <random>

namespace opdock::conformance {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr std::array kSpecialReals{kNan, kInfinity, -kInfinity, -0.0, 0.0};

std::vector<Number> edge_numbers(DType dtype) {
  std::vector<Number> edges;
  if (is_complex(dtype)) {
    constexpr std::array kParts{kNan, kInfinity, -kInfinity, -0.0, 0.0, 1.0, -2.0};
    for (const double real : kParts) {
      std::ranges::for_each(kParts, [&](double imaginary) { edges.emplace_back(real, imaginary); });
    }
    return edges;
  }
  const Format format = Format::of(dtype);
  edges.emplace_back(kNan);
  // The larger ones are where exp overflows, and where casts to integers and to float16 saturate.
  for (const double size : {0.0,
                            format.spacing(0),
                            std::ldexp(1.0, format.least_exponent),
                            0.1,
                            0.5,
                            1.0,
                            2.0,
                            2.5,
                            3.0,
                            88.5,
                            128.0,
                            256.0,
                            709.5,
                            65520.0,
                            0x1p31,
                            0x1p32,
                            0x1p63,
                            0x1p64,
                            format.largest,
                            kInfinity}) {
    edges.insert(edges.end(), {size, -size});
  }
  return edges;
}

/// The extremes come first. 2^24 + 1 and 2^53 + 1 do not survive a float.
std::vector<int64_t> edge_integers(DType dtype) {
  const int bits = std::min(bits_of(dtype), 64);
  const auto sign = static_cast<int64_t>(uint64_t{1} << (bits - 1));
  return {sign,
          ~sign,
          -1,
          0,
          ~sign - 1,
          sign + 1,
          1,
          2,
          -2,
          3,
          -3,
          7,
          -7,
          63,
          64,
          (1 << 24) + 1,
          (int64_t{1} << 53) + 1};
}

class Source {
 public:
  Source(const Operand& operand, size_t position, std::mt19937_64& random)
      : operand_(operand), position_(position), random_(random) {}

  Array make() {
    Array array(operand_.dtype, operand_.sizes);
    const bool is_float = is_inexact(array.dtype());
    for (int64_t index = 0; index < array.count(); ++index) {
      if (is_float) {
        array.set_number(index, {real(), is_complex(array.dtype()) ? real() : 0});
      } else {
        array.set_integer(index, integer());
      }
    }
    if (has_edges()) {
      write_edges(array);
    } else if (operand_.fill == Fill::special || operand_.fill == Fill::nans) {
      sprinkle(array);
    } else if (operand_.fill == Fill::dominant) {
      make_dominant(array);
    } else if (operand_.fill == Fill::rising) {
      write_rising(array);
    }
    if (operand_.arrangement == Arrangement::repeated && !array.sizes().empty()) {
      const int64_t slice = product(array.sizes().from(1));
      for (int64_t index = slice; index < array.count(); ++index) {
        std::memcpy(array.element(index), array.element(index - slice), bytes_of(array.dtype()));
      }
    }
    return array;
  }

 private:
  bool has_edges() const {
    return operand_.fill == Fill::edges || operand_.fill == Fill::edges_without_zero;
  }

  int64_t between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(random_() % static_cast<uint64_t>(high - low + 1));
  }

  double real() {
    const double normal = normal_(random_);
    if (has_edges() && is_floating(operand_.dtype)) {
      const int reach = random_() % 2 == 0 ? 7 : -Format::of(operand_.dtype).least_exponent;
      return std::ldexp(normal, static_cast<int>(between(-reach, reach)));
    }
    switch (operand_.fill) {
      case Fill::positive:
        return std::abs(normal) + 0.25;
      case Fill::large:
        return 50 * normal;
      case Fill::ties:
        return std::trunc(normal);
      case Fill::tenths:
        return 0.1;
      case Fill::range:
        return static_cast<double>(between(operand_.low, operand_.high));
      default:
        return normal;
    }
  }

  int64_t integer() {
    if (operand_.fill == Fill::range) {
      return between(operand_.low, operand_.high);
    }
    if (operand_.dtype == bool_ || operand_.fill == Fill::ties) {
      return operand_.fill == Fill::positive ? 1 : between(0, 3);
    }
    if (has_edges() || operand_.fill == Fill::large) {
      return static_cast<int64_t>(random_()) >> between(0, 60);
    }
    const bool is_negative =
        is_signed(operand_.dtype) && operand_.fill != Fill::positive && random_() % 2 == 0;
    return is_negative ? between(-9, -1) : between(1, 9);
  }

  void write_rising(Array& array) {
    std::vector<int64_t> numbers(array.count());
    std::ranges::generate(numbers, [&] { return between(operand_.low, operand_.high); });
    std::ranges::sort(numbers);
    for (int64_t index = 0; index < array.count(); ++index) {
      const bool is_last = index + 1 == array.count();
      array.set_integer(index, index == 0 ? operand_.low
                               : is_last  ? operand_.high
                                          : numbers[index]);
    }
  }

  void write_edges(Array& array) const {
    const bool is_float = is_inexact(array.dtype());
    const std::vector<Number> numbers = edge_numbers(array.dtype());
    const std::vector<int64_t> integers = edge_integers(array.dtype());
    const int64_t count = is_float ? std::ssize(numbers) : std::ssize(integers);
    for (int64_t index = 0; index < array.count(); ++index) {
      const int64_t edge = position_ % 2 == 0 ? index % count : index / count;
      if (index < count * count && is_float) {
        array.set_number(index, numbers[edge]);
      } else if (index < count * count) {
        array.set_integer(index, integers[edge]);
      }
      if (operand_.fill == Fill::edges_without_zero && !is_float && array.integer(index) == 0) {
        array.set_integer(index, 1);
      }
    }
  }

  static void make_dominant(Array& array) {
    const int64_t columns = array.sizes().back();
    const int64_t rows = array.sizes()[array.sizes().size() - 2];
    const auto divisor = static_cast<double>(4 * std::max(rows, columns));
    for (int64_t index = 0; index < array.count(); ++index) {
      const bool is_diagonal = index / columns % rows == index % columns;
      array.set_number(index, is_diagonal ? 2 : array.number(index) / divisor);
    }
  }

  /// So few that most results of a reduction or a product stay finite. The first goes last, where
  /// a vector loop has its tail.
  void sprinkle(Array& array) {
    const int64_t count = std::min<int64_t>((array.count() + 7) / 8, 10);
    for (int64_t each = count - 1; each >= 0; --each) {
      const int64_t index = each == 0 ? array.count() - 1 : between(0, array.count() - 1);
      if (is_inexact(array.dtype())) {
        const bool only_nans = operand_.fill == Fill::nans || is_complex(array.dtype());
        array.set_number(index, only_nans ? kNan : kSpecialReals.at(each % kSpecialReals.size()));
      } else {
        array.set_integer(index, edge_integers(array.dtype())[each % 3]);
      }
    }
  }

  const Operand& operand_;
  size_t position_;
  std::mt19937_64& random_;
  std::normal_distribution<double> normal_;
};

}  // namespace

std::vector<Array> make_data(const Case& call, uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Array> arrays;
  for (const Operand* operand : call.operands()) {
    arrays.push_back(Source(*operand, arrays.size(), random).make());
  }
  return arrays;
}

}  // namespace opdock::conformance
