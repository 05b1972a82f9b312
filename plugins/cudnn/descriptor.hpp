// A descriptor of cuDNN's backend API, whose attributes get their tags from their C++ types.
#pragma once

#include "plugins/cudnn/library.hpp"

namespace opdock::cudnn {

class Descriptor {
 public:
  using Name = cudnnBackendAttributeName_t;

  explicit Descriptor(cudnnBackendDescriptorType_t type) {
    cudnnBackendDescriptor_t created = nullptr;
    check(cudnnBackendCreateDescriptor(type, &created), "cudnnBackendCreateDescriptor");
    raw_.reset(created);
  }

  cudnnBackendDescriptor_t get() const { return raw_.get(); }

  Descriptor& set(Name name, cudnnBackendAttributeType_t tag, int64_t count, const void* values) {
    check(cudnnBackendSetAttribute(get(), name, tag, count, values), "cudnnBackendSetAttribute");
    return *this;
  }
  template <class T>
  Descriptor& set(Name name, T value) {
    return set(name, tag_of(value), 1, &value);
  }
  Descriptor& set(Name name, const Dims& values) {
    return set(name, CUDNN_TYPE_INT64, values.size(), values.data());
  }
  Descriptor& set(Name name, const Descriptor& other) {
    cudnnBackendDescriptor_t raw = other.get();
    return set(name, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &raw);
  }

  const Descriptor& finalize() {
    check(cudnnBackendFinalize(get()), "cudnnBackendFinalize");
    return *this;
  }

  /// Gives the number of values. Descriptors are read into ones that the caller has made.
  int64_t read(Name name, cudnnBackendAttributeType_t tag, int64_t room, void* values) const {
    int64_t count = 0;
    check(cudnnBackendGetAttribute(get(), name, tag, room, &count, values),
          "cudnnBackendGetAttribute");
    return count;
  }
  int64_t integer(Name name) const {
    int64_t value = 0;
    read(name, CUDNN_TYPE_INT64, 1, &value);
    return value;
  }

 private:
  static auto tag_of(bool /*value*/) { return CUDNN_TYPE_BOOLEAN; }
  static auto tag_of(int64_t /*value*/) { return CUDNN_TYPE_INT64; }
  static auto tag_of(float /*value*/) { return CUDNN_TYPE_FLOAT; }
  static auto tag_of(double /*value*/) { return CUDNN_TYPE_DOUBLE; }
  static auto tag_of(void* /*value*/) { return CUDNN_TYPE_VOID_PTR; }
  static auto tag_of(cudnnHandle_t /*value*/) { return CUDNN_TYPE_HANDLE; }
  static auto tag_of(cudnnDataType_t /*value*/) { return CUDNN_TYPE_DATA_TYPE; }
  static auto tag_of(cudnnConvolutionMode_t /*value*/) { return CUDNN_TYPE_CONVOLUTION_MODE; }
  static auto tag_of(cudnnPointwiseMode_t /*value*/) { return CUDNN_TYPE_POINTWISE_MODE; }
  static auto tag_of(cudnnNanPropagation_t /*value*/) { return CUDNN_TYPE_NAN_PROPOGATION; }
  static auto tag_of(cudnnResampleMode_t /*value*/) { return CUDNN_TYPE_RESAMPLE_MODE; }
  static auto tag_of(cudnnPaddingMode_t /*value*/) { return CUDNN_TYPE_PADDING_MODE; }
  static auto tag_of(cudnnBackendNormMode_t /*value*/) { return CUDNN_TYPE_NORM_MODE; }
  static auto tag_of(cudnnBackendNormFwdPhase_t /*value*/) { return CUDNN_TYPE_NORM_FWD_PHASE; }
  static auto tag_of(cudnnBackendHeurMode_t /*value*/) { return CUDNN_TYPE_HEUR_MODE; }

  struct Destroy {
    void operator()(cudnnBackendDescriptor_t raw) const { cudnnBackendDestroyDescriptor(raw); }
  };

  std::unique_ptr<void, Destroy> raw_;
};

}  // namespace opdock::cudnn
