// Writing NumPy's .npy files.
#pragma once

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "opdock/value.hpp"

namespace opdock::npy {

inline constexpr std::string_view kMagic = "\x93NUMPY";

/// As in "f4". Empty for a dtype that NumPy lacks.
inline std::string type_code(DType dtype) {
  // In the order of DTypeClass.
  constexpr std::string_view kKinds = "biufc";
  if (dtype == bfloat16 || class_of(dtype) == DTypeClass::storage) {
    return "";
  }
  return text(kKinds[static_cast<size_t>(class_of(dtype))], bytes_of(dtype));
}

namespace detail {

inline std::string header(DType dtype, const Dims& sizes) {
  require(!type_code(dtype).empty(), "an .npy file cannot hold ", dtype);
  std::string fields = "{'descr': '<" + type_code(dtype) + "', 'fortran_order': False, 'shape': (";
  for (const int64_t size : sizes) {
    fields += std::to_string(size) + ", ";
  }
  fields += ")}";
  // The data starts at a multiple of 64, after the magic, the version, the length and a newline.
  fields.append(63 - ((kMagic.size() + 4 + fields.size()) % 64), ' ') += '\n';
  return text(kMagic, '\1', '\0', static_cast<char>(fields.size()),
              static_cast<char>(fields.size() >> 8), fields);
}

inline void write_as_float32(std::ostream& file, std::span<const uint16_t> halves) {
  std::array<uint32_t, 4096> block{};
  while (!halves.empty()) {
    const size_t count = std::min(halves.size(), block.size());
    std::ranges::transform(halves.first(count), block.begin(),
                           [](uint32_t half) { return half << 16; });
    file.write(reinterpret_cast<const char*>(block.data()), count * sizeof(uint32_t));
    halves = halves.subspan(count);
  }
}

}  // namespace detail

/// Writes a contiguous CPU tensor. NumPy has no bfloat16, so that is written as float32.
inline void write(const std::filesystem::path& path, TensorView tensor) {
  const bool widens = tensor.dtype() == bfloat16;
  const std::string header = detail::header(widens ? float32 : tensor.dtype(), tensor.sizes());
  std::ofstream file(path, std::ios::binary);
  file << header;
  if (widens) {
    detail::write_as_float32(file, std::span(tensor.data<uint16_t>(), tensor.count()));
  } else {
    file.write(tensor.data<char>(), tensor.count() * bytes_of(tensor.dtype()));
  }
  file.close();
  const std::error_code error(errno, std::generic_category());
  require(file.good(), "cannot write ", path.string(), ": ", error.message());
}

}  // namespace opdock::npy
