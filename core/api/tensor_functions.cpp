#include "core/api/table.hpp"
#include "core/dispatch/arguments.hpp"
#include "core/dispatch/results.hpp"
#include "core/runtime/plugin.hpp"
#include "core/tensor/exchange.hpp"

namespace opdock::core {
namespace {

void give(od_tensor** out, Tensor tensor) {
  od_tensor*& result = given(out);
  result = tensor.release();
}

od_tensor* handle(od_tensor* tensor) {
  require_handle(tensor);
  return tensor;
}

void tensor_new(const od_context* context, DType dtype, const int64_t* sizes, int32_t rank,
                od_tensor** out) {
  Tensor tensor = new_tensor(given(context), dtype, *checked_type(dtype, sizes, rank, false).sizes);
  // Any bytes are a number, but a string's address must not be left to chance.
  if (dtype == OD_STRING && is_on_host(tensor.view())) {
    std::fill_n(tensor.view().data<od_string>(), tensor.count(), od_string{"", 0});
  }
  give(out, std::move(tensor));
}

void tensor_wrap(const od_context* context, const od_buffer* buffer, od_tensor** out) {
  given(out);
  const Device& device = Device::of(given(context));
  give(out, wrap_buffer(device, context->stream, read_sized(buffer)));
}

void tensor_mark(od_tensor* tensor, uint32_t flags, od_tensor** out) {
  constexpr uint32_t kOpposed = OD_TENSOR_CONSTANT | OD_TENSOR_PARAMETER;
  require(!TensorView(handle(tensor)).is_symbolic(), "a symbolic tensor cannot be marked");
  require((flags & ~(kOpposed | OD_TENSOR_READ_ONLY)) == 0,
          "a tensor can be marked read-only, constant or a parameter");
  require(((flags | tensor->flags) & kOpposed) != kOpposed,
          "a tensor cannot be both constant and a parameter");
  give(out, with_flags(tensor, flags));
}

void tensor_to(const od_context* context, od_tensor* tensor, od_tensor** out) {
  give(out, to_device(given(context), handle(tensor)));
}

void placeholder(const od_context* context, DType dtype, const int64_t* sizes, int32_t rank,
                 od_tensor** out) {
  give(out, new_placeholder(Device::of(given(context)), checked_type(dtype, sizes, rank, true)));
}

void from_dlpack(const od_context* context, DLManagedTensorVersioned* managed, od_tensor** out) {
  require(managed != nullptr && out != nullptr,
          "the DLPack tensor or the place for the result is null");
  give(out, import_dlpack(given(context), managed));
}

void to_dlpack(od_tensor* tensor, DLManagedTensorVersioned** out) {
  DLManagedTensorVersioned*& result = given(out);
  result = export_dlpack(handle(tensor));
}

void list_new(uint32_t count, od_value* list, od_value** items) {
  od_value& result = given(list);
  result = new_list(count, &given(items));
}

}  // namespace

void add_tensor_functions(od_api& table) {
  table.tensor_new = kEntry<tensor_new>;
  table.tensor_wrap = kEntry<tensor_wrap>;
  table.tensor_mark = kEntry<tensor_mark>;
  table.tensor_to = kEntry<tensor_to>;
  table.placeholder = kEntry<placeholder>;
  table.tensor_stream = [](const od_tensor* tensor) { return Handle::of(tensor).stream(); };
  table.from_dlpack = kEntry<from_dlpack>;
  table.to_dlpack = kEntry<to_dlpack>;
  table.tensor_retain = Handle::retain;
  table.tensor_release = Handle::release;
  table.list_new = kEntry<list_new>;
  table.value_release = release_value;
}

}  // namespace opdock::core
