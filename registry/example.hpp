#pragma once

#include <functional>

#include "registry/schema.hpp"

namespace opdock {

using MakeTensor = std::function<od_tensor*(DType, const Dims&)>;

/// The dtype of an example for which none is asked: float32, if the op takes it.
DType usual_dtype(const Schema& op);

/// The arguments of one of the spec's `examples`, for a call in `dtype`. There, a list stands for
/// a tensor of that shape, which `make_tensor` supplies; and a formula is a base function's name.
std::span<od_value> example_arguments(const Schema& op, const Document& example, DType dtype,
                                      ValueArena& arena, const MakeTensor& make_tensor);

}  // namespace opdock
