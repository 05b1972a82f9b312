// NumPy's .npy files.
#pragma once

#include <filesystem>

#include "opdock/tensor.hpp"

namespace opdock::cli {

/// Any version, element order and byte order, as a contiguous CPU tensor.
Tensor read_npy(const std::filesystem::path& path);

/// As `npy::write`, from any layout and device.
void write_npy(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace opdock::cli
