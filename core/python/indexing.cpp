// `tensor[...]`, by NumPy's rules.
#include "core/python/values.hpp"
#include "opdock/operators.hpp"

namespace opdock::python {
namespace {

enum class Kind : uint8_t { ellipsis, new_axis, slice, integer, indices, mask };

struct Item {
  Kind kind;
  nb::object object;

  int axes_used() const {
    if (kind == Kind::mask) {
      return tensor_in(object).rank();
    }
    return kind >= Kind::slice ? 1 : 0;
  }
};

Item classify(nb::handle given) {
  if (given.is(Py_Ellipsis)) {
    return {Kind::ellipsis, {}};
  }
  if (given.is_none()) {
    return {Kind::new_axis, {}};
  }
  if (PySlice_Check(given.ptr())) {
    return {Kind::slice, nb::borrow(given)};
  }
  const bool is_ready = PyLong_CheckExact(given.ptr()) || is_tensor_object(given);
  const nb::object object = is_ready ? nb::borrow(given) : array_function("as_index")(given);
  if (!is_tensor_object(object)) {
    return {Kind::integer, object};
  }
  const Tensor tensor = tensor_in(object);
  if (tensor.dtype() == bool_) {
    return {Kind::mask, object};
  }
  if (!is_integer(tensor.dtype())) {
    fail(OD_INVALID_TYPE, "an index holds integers or bools, not ", tensor.dtype());
  }
  return {tensor.rank() == 0 ? Kind::integer : Kind::indices, object};
}

std::vector<Item> classify_all(nb::handle key) {
  if (!PyTuple_Check(key.ptr())) {
    return {classify(key)};
  }
  std::vector<Item> items;
  items.reserve(nb::len(key));
  for (const nb::handle given : nb::borrow<nb::tuple>(key)) {
    items.push_back(classify(given));
  }
  if (std::ranges::count(items, Kind::ellipsis, &Item::kind) > 1) {
    fail(OD_OUT_OF_RANGE, "an index has at most one ellipsis");
  }
  return items;
}

/// It borrows a tensor from `object`. An integer past 64 bits is clamped, as in Python's slices.
Int to_int(nb::handle object) {
  if (object.is_none()) {
    return {};
  }
  if (is_tensor_object(object)) {
    return Int(to_value(borrow_tensor(object)));
  }
  const int64_t integer = PyNumber_AsSsize_t(object.ptr(), nullptr);
  if (integer == -1 && PyErr_Occurred() != nullptr) {
    nb::raise_python_error();
  }
  return std::max(integer, -INT64_MAX);
}

Tensor slice(const Tensor& input, int axis, nb::handle object) {
  const auto& parts = *reinterpret_cast<const PySliceObject*>(object.ptr());
  return ops::slice_axis(input, axis, to_int(parts.start), to_int(parts.stop),
                         parts.step == Py_None ? Int(1) : to_int(parts.step));
}

/// As in NumPy, a value may have more axes than its place, if the extra ones have size 1.
Operand with_rank_at_most(const Operand& value, int rank, Tensor& kept) {
  kept = value.tensor();
  while (kept && kept.view().rank() > rank && kept.view().size(0) == 1) {
    kept = ops::index_axis(kept, 0, 0);
  }
  return kept ? Operand(kept) : value;
}

Tensor in_dtype(const Operand& value, DType dtype) {
  return value.tensor() ? ops::cast(value, dtype) : ops::full({}, Scalar(value.value()), dtype);
}

/// A key applied to a tensor: the view that its basic items select, and the indices still to
/// gather.
class Selection {
 public:
  Selection(const Tensor& input, std::span<const Item> items, bool stores = false)
      : view_(input), stores_(stores) {
    int used = 0;
    for (const Item& item : items) {
      used += item.axes_used();
    }
    if (input.view().rank() != OD_UNKNOWN_RANK && used > input.rank()) {
      fail(OD_OUT_OF_RANGE, "there are ", used, " indices for shape ", input.view().sizes());
    }
    bool after_gap = true;
    for (const Item& item : items) {
      runs_ += after_gap && item.kind >= Kind::integer ? 1 : 0;
      after_gap = item.kind < Kind::integer;
      apply(item, item.kind == Kind::ellipsis ? input.rank() - used : 0);
    }
  }

  Tensor result() const {
    if (indices_.empty()) {
      return view_;
    }
    return ops::gather(merge(gathered_together(), place(), axes_.size()), flat_indices(), place());
  }

  /// For a selection that was made to store. Where an index repeats, its last value wins.
  void store(const Operand& value) const {
    Tensor kept;
    if (indices_.empty()) {
      ops::assign(view_, with_rank_at_most(value, view_.rank(), kept));
      return;
    }
    const Tensor whole = gathered_together();
    const Tensor rows = merge(whole, place(), axes_.size());
    const Tensor indices = flat_indices();
    Dims sizes = rows.sizes()
                     .slice(0, place())
                     .append(indices.sizes())
                     .append(rows.sizes().from(place() + 1));
    const Operand given = with_rank_at_most(value, sizes.size(), kept);
    const Tensor values = ops::broadcast_to(in_dtype(given, view_.dtype()), sizes);
    sizes = rows.sizes();
    sizes[place()] = indices.count();
    const Tensor updates = ops::reshape(values, sizes);
    // Otherwise a write to the merged axes might not reach the tensor.
    if (axes_.size() == 1 || (!rows.is_symbolic() && whole.view().is_contiguous())) {
      Op("scatter_along")
          .into(rows, rows, ops::reshape(indices, indices.count()), updates, place());
    } else {
      const Tensor updated =
          ops::scatter_along(rows, ops::reshape(indices, indices.count()), updates, place());
      ops::assign(whole, ops::reshape(updated, whole.sizes()));
    }
  }

 private:
  /// The gathered axes go first if slices stand between the items that select them.
  int64_t place() const { return runs_ > 1 ? 0 : axes_[0]; }

  Tensor gathered_together() const {
    const Dims together = Dims::range(place(), place() + axes_.size());
    return axes_ == together ? view_ : ops::movedim(view_, axes_, together);
  }

  static Tensor merge(const Tensor& input, int64_t first, int count) {
    if (count <= 1) {
      return count == 1 ? input : ops::expand_dims(input, first);
    }
    if (input.view().rank() == OD_UNKNOWN_RANK) {
      fail(OD_NOT_KNOWN, "to select along several axes, the rank must be known");
    }
    const Dims sizes = input.view().sizes();
    const int64_t merged = product(sizes.slice(first, first + count));
    const Dims shape = sizes.slice(0, first)
                           .append(Dims{merged == kUnknown ? -1 : merged})
                           .append(sizes.from(first + count));
    if (shape.contains(kUnknown)) {
      fail(OD_NOT_KNOWN, "to select along several axes of shape ", sizes,
           ", the sizes of the others must be known");
    }
    return ops::reshape(input, shape);
  }

  void apply(const Item& item, int skipped) {
    switch (item.kind) {
      case Kind::ellipsis:
        axis_ += skipped;
        break;
      case Kind::new_axis:
        view_ = ops::expand_dims(view_, axis_++);
        break;
      case Kind::slice:
        view_ = slice(view_, axis_++, item.object);
        break;
      case Kind::integer:
        view_ = ops::index_axis(view_, axis_, to_int(item.object));
        break;
      case Kind::indices:
        add_indices(tensor_in(item.object));
        break;
      case Kind::mask:
        add_mask(tensor_in(item.object));
        break;
    }
  }

  void add_indices(const Tensor& indices) {
    const bool is_ready = indices.dtype() == int32 || indices.dtype() == int64;
    // Capped, so that a huge unsigned index does not wrap to a valid negative one.
    const Tensor capped = indices.dtype() == uint64 ? ops::minimum(indices, INT64_MAX) : indices;
    indices_.push_back(is_ready ? indices : ops::cast(capped, int64));
    axes_.push_back(axis_++);
  }

  void add_mask(Tensor mask) {
    const Dims covered = view_.view().rank() == OD_UNKNOWN_RANK
                             ? Dims::filled(mask.rank(), kUnknown)
                             : view_.view().sizes().slice(axis_, axis_ + mask.rank());
    const auto may_match = [](int64_t left, int64_t right) {
      return left == right || left == kUnknown || right == kUnknown;
    };
    if (!std::ranges::equal(mask.view().sizes(), covered, may_match)) {
      fail(OD_OUT_OF_RANGE, "the mask has shape ", mask.view().sizes(),
           ", and the axes that it selects from have ", covered);
    }
    if (covered.contains(kUnknown) || mask.view().sizes().contains(kUnknown)) {
      // When the graph runs, this round trip fails unless the two shapes are the same.
      const Tensor sizes = ops::slice_axis(ops::dyn_shape(view_), 0, axis_, axis_ + mask.rank());
      mask = ops::reshape(ops::broadcast_to(mask, sizes), ops::dyn_shape(mask));
    }
    // Merging the mask's axes may copy, and a store must reach the tensor itself.
    if (stores_ && covered.size() > 1) {
      std::ranges::for_each(ops::nonzero(mask, true),
                            [this](const Tensor& each) { add_indices(each); });
      return;
    }
    view_ = merge(view_, axis_, covered.size());
    add_indices(ops::squeeze(ops::argwhere(ops::reshape(mask, -1)), 1));
  }

  Tensor flat_indices() const {
    const auto size_of = [this](int64_t axis) { return view_.size(axis); };
    return indices_.size() == 1
               ? indices_[0]
               : ops::flat_index(indices_, Dims(axes_ | std::views::transform(size_of)));
  }

  Tensor view_;
  bool stores_;
  int axis_ = 0;
  int runs_ = 0;
  Dims axes_;
  std::vector<Tensor> indices_;
};

PyObject* get_item(PyObject* self, PyObject* key) {
  return for_python([&] {
    Tensor result = Selection(tensor_in(self), classify_all(key)).result();
    raise_warnings();
    return wrap(std::move(result)).release().ptr();
  });
}

/// Iteration ends at the IndexError past the last row.
PyObject* get_row(PyObject* self, Py_ssize_t index) {
  return for_python(
      [&] { return wrap(ops::index_axis(tensor_in(self), 0, index)).release().ptr(); });
}

void fill_masked(const Tensor& target, Tensor mask, const Operand& value) {
  const Dims sizes = target.sizes();
  if (mask.rank() > sizes.size() || mask.sizes() != sizes.slice(0, mask.rank())) {
    fail(OD_OUT_OF_RANGE, "the mask has shape ", mask.sizes(), ", and the tensor has ", sizes);
  }
  mask = ops::reshape(mask, mask.sizes().append(Dims::filled(sizes.size() - mask.rank(), 1)));
  ops::assign(target, ops::where(mask, in_dtype(value, target.dtype()), target));
}

void store(const Tensor& target, std::span<const Item> items, const Operand& value) {
  Tensor kept;
  const bool is_one_value = !value.tensor() || value.tensor().view().count() == 1;
  if (items.size() == 1 && items[0].kind == Kind::mask && is_one_value) {
    fill_masked(target, tensor_in(items[0].object), with_rank_at_most(value, 0, kept));
  } else {
    Selection(target, items, true).store(value);
  }
}

int set_item(PyObject* self, PyObject* key, PyObject* value) {
  const auto body = [&] {
    if (value == nullptr) {
      fail(OD_INVALID_TYPE, "a tensor's elements cannot be deleted");
    }
    const Tensor target = tensor_in(self);
    if (target.is_symbolic()) {
      fail(OD_UNSUPPORTED, "a graph's values never change: make a new one, as with ops.where");
    }
    const bool is_sequence = PyList_Check(value) || PyTuple_Check(value);
    const nb::object source =
        is_sequence ? array_function("make")(nb::handle(value), target.dtype()) : nb::borrow(value);
    Arguments arguments;
    if (!arguments.set(0, source, OD_PARAM_OPERAND)) {
      fail(OD_INVALID_TYPE, "a tensor cannot store this ", Py_TYPE(value)->tp_name);
    }
    store(target, classify_all(key), Operand(arguments.values()[0]));
    raise_warnings();
    return 0;
  };
  return for_python<int>(body, -1);
}

Py_ssize_t length(PyObject* self) {
  const auto body = [&] {
    const Tensor tensor = tensor_in(self);
    if (tensor.rank() == 0) {
      fail(OD_INVALID_TYPE, "a 0-d tensor has no length, and cannot be iterated");
    }
    return tensor.size(0);
  };
  return for_python<Py_ssize_t>(body, -1);
}

PyObject* iterate(PyObject* self) { return length(self) < 0 ? nullptr : PySeqIter_New(self); }

}  // namespace

std::vector<PyType_Slot> indexing_slots() {
  return {slot(Py_mp_subscript, get_item), slot(Py_mp_ass_subscript, set_item),
          slot(Py_mp_length, length),      slot(Py_sq_item, get_row),
          slot(Py_sq_length, length),      slot(Py_tp_iter, iterate)};
}

}  // namespace opdock::python
