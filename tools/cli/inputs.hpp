#pragma once

#include <span>
#include <string>
#include <vector>

#include "opdock/tensor.hpp"

namespace opdock::cli {

/// A tensor for each port: from its NAME=FILE among `given`, or else random and announced.
std::vector<Tensor> gather_inputs(std::span<const od_port> ports,
                                  std::span<const std::string> given);

}  // namespace opdock::cli
