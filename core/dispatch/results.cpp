#include "core/dispatch/results.hpp"

#include <algorithm>

#include "core/tensor/block_cache.hpp"
#include "core/tensor/handle.hpp"

namespace opdock::core {
namespace {

template <class T>
T* new_array(size_t count) {
  void* block = allocate_block(count * sizeof(T));
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  std::uninitialized_value_construct_n(static_cast<T*>(block), count);
  return static_cast<T*>(block);
}

template <class T>
void free_array(const T* array, size_t count) {
  free_block(const_cast<T*>(array), count * sizeof(T));
}

void export_value(const od_value& value, od_value& owned) {
  if (value.tag == OD_TAG_LIST) {
    od_value* items = nullptr;
    owned = new_list(value.count, &items);
    export_values(items_of(value), items);
  } else if (value.tag == OD_TAG_STRING) {
    char* letters = new_array<char>(value.count + 1);
    std::ranges::copy(string_of(value), letters);
    owned = to_value(std::string_view(letters, value.count));
  } else if (value.tag == OD_TAG_FORMULA) {
    auto* formula = new_array<od_formula>(1);
    owned = to_value(formula);
    auto* code = new_array<od_instruction>(value.as.formula->count);
    std::ranges::copy(instructions_of(value), code);
    *formula = {sizeof(od_formula), value.as.formula->count, code};
  } else {
    owned = value;
    if (is_tensor(value)) {
      Handle::retain(value.as.tensor);
    }
  }
}

}  // namespace

od_value new_list(uint32_t count, od_value** items) {
  *items = new_array<od_value>(count);
  return to_value(Values(*items, count));
}

void release_value(od_value* value) {
  const od_value owned = std::exchange(*value, kNone);
  if (is_tensor(owned)) {
    Handle::release(owned.as.tensor);
  } else if (owned.tag == OD_TAG_LIST) {
    for (od_value item : items_of(owned)) {
      release_value(&item);
    }
    free_array(owned.as.items, owned.count);
  } else if (owned.tag == OD_TAG_STRING) {
    free_array(owned.as.string, owned.count + 1);
  } else if (owned.tag == OD_TAG_FORMULA) {
    if (owned.as.formula->instructions != nullptr) {
      free_array(owned.as.formula->instructions, owned.as.formula->count);
    }
    free_array(owned.as.formula, 1);
  }
}

void export_values(Values values, od_value* owned) {
  for (const od_value& value : values) {
    export_value(value, *owned++);
  }
}

}  // namespace opdock::core
