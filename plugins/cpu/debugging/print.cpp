#include <cerrno>
#include <charconv>
#include <cstdio>
#include <system_error>

#include "opdock/args/system/debugging.hpp"
#include "opdock/plugin.hpp"
#include "plugins/cpu/elements.hpp"

namespace opdock::cpu {
namespace {

constexpr int64_t kMostInFull = 1000;
constexpr int64_t kShownAtEachEnd = 3;

/// A float gets the fewest digits that read back as the same number.
template <class T>
std::string spell(T value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "True" : "False";
  } else if constexpr (is_half(dtype_of<T>)) {
    return spell(convert<float>(value));
  } else if constexpr (is_complex(dtype_of<T>)) {
    const std::string imaginary = spell(value.imag());
    return spell(value.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + "j";
  } else {
    std::array<char, 32> letters{};
    char* end = std::to_chars(letters.data(), letters.data() + letters.size(), value).ptr;
    const std::string_view digits(letters.data(), end);
    return std::string(digits == "-nan" ? "nan" : digits);
  }
}

/// The elements of a tensor in nested brackets, with a line for each row.
class Listing {
 public:
  Listing(TensorView tensor, std::string& lines) : tensor_(tensor), lines_(lines) {}

  void add(int axis, int64_t offset) const {
    if (axis == tensor_.rank()) {
      lines_ +=
          visit_dtype(tensor_.dtype(), [&]<class T>() { return spell(tensor_.data<T>()[offset]); });
      return;
    }
    const int64_t size = tensor_.size(axis);
    const bool is_cut = tensor_.count() > kMostInFull && size > 2 * kShownAtEachEnd;
    const std::string separator =
        axis + 1 == tensor_.rank() ? ", " : ",\n" + std::string(axis + 1, ' ');
    lines_ += '[';
    for (int64_t index = 0; index < size; ++index) {
      lines_ += index > 0 ? separator : "";
      if (is_cut && index == kShownAtEachEnd) {
        lines_ += "..." + separator;
        index = size - kShownAtEachEnd;
      }
      add(axis + 1, offset + (index * tensor_.stride(axis)));
    }
    lines_ += ']';
  }

 private:
  TensorView tensor_;
  std::string& lines_;
};

std::string spell_tensor(TensorView tensor) {
  std::string lines = text("Tensor(shape=", tensor.sizes(), ", dtype=", tensor.dtype());
  if (tensor.count() > 0 && class_of(tensor.dtype()) != DTypeClass::storage) {
    lines += tensor.rank() > 1 ? ", value=\n" : ", value=";
    Listing(tensor, lines).add(0, 0);
  }
  return lines + ")";
}

std::string spell_item(const od_value& item) {
  switch (item.tag) {
    case OD_TAG_TENSOR:
      return spell_tensor(tensor_of(item));
    case OD_TAG_STRING:
      return std::string(string_of(item));
    case OD_TAG_BOOL:
      return spell(element_of<bool>(item));
    case OD_TAG_INT:
      return spell(element_of<int64_t>(item));
    case OD_TAG_UINT:
      return spell(element_of<uint64_t>(item));
    case OD_TAG_FLOAT:
      return spell(element_of<double>(item));
    default:
      return spell(element_of<std::complex<double>>(item));
  }
}

/// In one write, so that the lines of several threads do not mix.
void print(Call& call) {
  std::string lines;
  for (const od_value& item : args::Print(call.args()).input_x()) {
    lines += spell_item(item) + '\n';
  }
  if (std::fwrite(lines.data(), 1, lines.size(), stdout) != lines.size() ||
      std::fflush(stdout) != 0) {
    fail(OD_INVALID_ARGUMENT,
         "cannot write to standard output: ", std::generic_category().message(errno));
  }
}

}  // namespace

void add_print(Kernels& kernels) { kernels.add("print_", print); }

}  // namespace opdock::cpu
