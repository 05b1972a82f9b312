// NumPy arrays, through NumPy's own interface: DLPack's protocol costs more than a small op.
#pragma once

#include "core/python/tensor_object.hpp"

namespace opdock::python {

/// A tensor on the object's memory. Null unless it is an array that a tensor can describe.
Tensor share_array(nb::handle object);

/// A tensor with a copy of the object. Null unless it is an array of one of NumPy's own numbers.
Tensor copy_array(nb::handle object);

std::vector<PyType_Slot> conversion_slots();

void define_arrays(nb::module_& module);

}  // namespace opdock::python
