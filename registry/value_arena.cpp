#include "registry/value_arena.hpp"

#include <algorithm>

#include "opdock/sparse_view.hpp"

namespace opdock {

od_value ValueArena::integers(std::span<const int64_t> integers) {
  const std::span<od_value> items = make(integers.size());
  std::ranges::transform(integers, items.begin(),
                         [](int64_t integer) { return to_value(integer); });
  return to_value(items);
}

od_value ValueArena::string(std::string_view string) {
  // The extra byte is a terminator, for kernels in C.
  const std::span<char> letters = make<char>(string.size() + 1);
  std::ranges::copy(string, letters.begin());
  return to_value(std::string_view(letters.data(), string.size()));
}

od_value ValueArena::formula(std::span<const od_instruction> instructions) {
  const std::span<od_instruction> copies = make<od_instruction>(instructions.size());
  std::ranges::copy(instructions, copies.begin());
  od_formula& formula = make<od_formula>(1).front();
  formula = {.struct_size = sizeof(od_formula),
             .count = static_cast<uint32_t>(copies.size()),
             .instructions = copies.data()};
  return to_value(&formula);
}

od_value ValueArena::keep(const od_value& leaf) {
  if (leaf.tag == OD_TAG_STRING) {
    return string(string_of(leaf));
  }
  return leaf.tag == OD_TAG_FORMULA ? formula(instructions_of(leaf)) : leaf;
}

std::string describe(const od_value& value) {
  switch (value.tag) {
    case OD_TAG_NONE:
      return "none";
    case OD_TAG_BOOL:
      return value.as.integer != 0 ? "true" : "false";
    case OD_TAG_INT:
      return value.as.integer == kUnknown ? "?" : text(value.as.integer);
    case OD_TAG_UINT:
      return text(static_cast<uint64_t>(value.as.integer));
    case OD_TAG_FLOAT: {
      const std::string digits = text(value.as.real);
      return digits.find_first_not_of("-0123456789") == std::string::npos ? digits + ".0" : digits;
    }
    case OD_TAG_COMPLEX:
      return text(std::complex(value.as.parts[0], value.as.parts[1]));
    case OD_TAG_DTYPE:
      return text(plain_of<DType>(value));
    case OD_TAG_ENUM:
      return text("choice ", value.as.integer);
    case OD_TAG_STRING:
      return text('"', string_of(value), '"');
    case OD_TAG_TENSOR:
      return text("a tensor of ", tensor_of(value).dtype(), " ", tensor_of(value).sizes());
    case OD_TAG_LIST: {
      if (is_sparse(value)) {
        return SparseView(value).format() == OD_SPARSE_CSR ? "a CSRTensor" : "a COOTensor";
      }
      std::string items;
      for (const od_value& item :
           items_of(value).first(std::min<size_t>(value.count, OD_MAX_RANK))) {
        items += (items.empty() ? "" : ", ") + describe(item);
      }
      return text("[", items, value.count > OD_MAX_RANK ? ", ...]" : "]");
    }
    case OD_TAG_GRAPH:
      return "a graph";
    case OD_TAG_FORMULA:
      return "a formula";
    default:
      return text("a value with tag ", static_cast<int>(value.tag));
  }
}

}  // namespace opdock
