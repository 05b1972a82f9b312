// NumPy's .npy files.
#pragma once

#include <filesystem>

#include "opdock/tensor.hpp"

namespace opdock::cli {

/// Any version, element order and byte order, as a contiguous CPU tensor.
Tensor read_npy(const std::filesystem::path& path);

/// NumPy has no bfloat16, so that is written as float32.
void write_npy(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace opdock::cli
