// The elements of any float or complex dtype, for the stand-ins of NVIDIA's libraries.
#pragma once

#include <complex>

#include "opdock/dtype.hpp"

namespace opdock::test {

using Number = std::complex<double>;

/// Calls `body` with a pointer to the dtype's C++ type.
template <class Body>
void with_elements(DType dtype, void* data, const Body& body) {
  switch (dtype) {
    case float16:
      return body(static_cast<_Float16*>(data));
    case bfloat16:
      return body(static_cast<__bf16*>(data));
    case float32:
    case complex64:
      return body(static_cast<float*>(data));
    default:
      return body(static_cast<double*>(data));
  }
}

inline Number load(DType dtype, const void* data, int64_t index) {
  Number value;
  with_elements(dtype, const_cast<void*>(data), [&](const auto* parts) {
    const auto part = [&](int64_t position) { return static_cast<double>(parts[position]); };
    value = is_complex(dtype) ? Number(part(2 * index), part((2 * index) + 1)) : part(index);
  });
  return value;
}

inline void store(DType dtype, void* data, int64_t index, Number value) {
  with_elements(dtype, data, [&]<class T>(T* parts) {
    parts[is_complex(dtype) ? 2 * index : index] = static_cast<T>(value.real());
    if (is_complex(dtype)) {
      parts[(2 * index) + 1] = static_cast<T>(value.imag());
    }
  });
}

}  // namespace opdock::test
