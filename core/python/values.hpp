// Python objects as the core's tagged values, and back.
#pragma once

#include <array>
#include <forward_list>
#include <span>
#include <vector>

#include "core/python/tensor_object.hpp"
#include "opdock/call.hpp"

namespace opdock::python {

void define_dtypes(nb::module_& module);
void define_sparse(nb::module_& module);

/// From a `DType`, a name, a NumPy dtype or one of Python's number types.
DType to_dtype(nb::handle object);

/// Takes over a result.
nb::object to_python(const od_value& result);

/// The arguments of one call, with whatever they point into. The core checks them.
class Arguments {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): that would let callers zero the arrays
  Arguments() {}
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  /// False if the object is of no kind that an op takes.
  [[nodiscard]] bool set(size_t position, nb::handle object, od_parameter_type type) {
    while (count_ <= position) {
      values_[count_++] = kDefault;
    }
    if (Py_TYPE(object.ptr()) == tensor_type) [[likely]] {
      set_tensor(object, values_[position]);
      return true;
    }
    return convert_parameter(object, type, values_[position]);
  }

  /// Python's `*objects` as one list, which lives as long as this. A lone list stands for itself.
  nb::handle gather(std::span<PyObject* const> objects);

  bool has(size_t position) const {
    return position < count_ && values_[position].tag != OD_TAG_DEFAULT;
  }

  std::span<const od_value> values() const { return {values_.data(), count_}; }

  /// Whether the call may last long enough to repay releasing the GIL.
  bool is_large() const { return work_ > 1 << 22; }

 private:
  void set_tensor(nb::handle object, od_value& value) {
    // Field by field: GCC copies a whole value through the stack, where the load stalls.
    value.tag = OD_TAG_TENSOR;
    value.count = 0;
    value.as.tensor = borrow_tensor(object);
    work_ *= static_cast<double>(value.as.tensor->count);
  }

  bool convert_parameter(nb::handle object, od_parameter_type type, od_value& value);
  bool convert(nb::handle object, od_value& value, int depth);
  bool convert_sparse(nb::handle object, od_value& value, int depth);
  bool convert_items(nb::handle tuple, od_value& value, int depth);

  std::array<od_value, OD_MAX_PARAMETERS> values_;
  size_t count_ = 0;
  std::array<od_value, OD_MAX_RANK> items_;
  size_t item_count_ = 0;
  std::forward_list<std::vector<od_value>> long_lists_;
  std::forward_list<nb::object> temporaries_;
  double work_ = 1;  // The product of the operands' sizes, which bounds that of their broadcast.
};

/// Runs `op`. With a `target`, it writes the one result there and returns the target.
nb::object call(const od_op* op, const Arguments& arguments, nb::handle target = {});

void define_functions(nb::module_& module);
void define_queries(nb::module_& module);

}  // namespace opdock::python
