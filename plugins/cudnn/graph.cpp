#include "plugins/cudnn/graph.hpp"

namespace opdock::cudnn {

Dims two_or_three(Dims spatial, int64_t added) {
  if (spatial.size() == 1) {
    spatial.insert(0, added);
  }
  return spatial;
}

bool is_channels_last(TensorView images) {
  return same_layout(images.sizes(), images.strides(),
                     dense_strides(images.sizes(), channels_last_order(images.rank())));
}

Layout images_of(const Dims& sizes, bool channels_last) {
  const Dims all = sizes.slice(0, 2).append(two_or_three(sizes.from(2), 1));
  return {all, channels_last ? dense_strides(all, channels_last_order(all.size()))
                             : contiguous_strides(all)};
}

Layout images_of(TensorView images, bool channels_last_hint) {
  const bool is_last = is_channels_last(images);
  if (!is_last && !images.is_contiguous()) {
    decline("a tensor is neither contiguous nor channels-last");
  }
  return images_of(images.sizes(), is_last && (channels_last_hint || !images.is_contiguous()));
}

Descriptor& Graph::tensor(int64_t id, DType dtype, const Layout& layout) {
  return part(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, id)
      .set(CUDNN_ATTR_TENSOR_DATA_TYPE, data_type_of(dtype))
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, layout.sizes)
      .set(CUDNN_ATTR_TENSOR_STRIDES, layout.strides)
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, kAlignment);
}

const Descriptor& Graph::operand(int position, const Layout& layout) {
  return tensor(position + 1, dtype_, layout).finalize();
}

const Descriptor& Graph::temporary(const Layout& layout) {
  return tensor(kScalarId + 1 + std::ssize(parts_), widened(dtype_), layout)
      .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, true)
      .finalize();
}

const Descriptor& Graph::scalar(double value) {
  scalar_ = static_cast<float>(value);
  return tensor(kScalarId, float32, {{1, 1, 1, 1}, {1, 1, 1, 1}})
      .set(CUDNN_ATTR_TENSOR_IS_BY_VALUE, true)
      .finalize();
}

Descriptor& Graph::operation(cudnnBackendDescriptorType_t type) {
  Descriptor& added = part(type);
  operations_.push_back(added.get());
  return added;
}

const Descriptor& Graph::finalize(cudnnHandle_t handle) {
  return part(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
      .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle)
      .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, CUDNN_TYPE_BACKEND_DESCRIPTOR, std::ssize(operations_),
           operations_.data())
      .finalize();
}

}  // namespace opdock::cudnn
