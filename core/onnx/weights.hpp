#pragma once

#include <map>

#include "core/onnx/mapped_file.hpp"
#include "opdock/tensor.hpp"

struct onnx_TensorProto;  // NOLINT(readability-identifier-naming): upb's name

namespace opdock::onnx {

/// The dtype for a `TensorProto.DataType`. It throws OD_UNSUPPORTED for one that no op computes in.
DType to_dtype(int64_t code);

/// Makes constants of a model's tensors.
class Weights {
 public:
  /// `path` is empty for a model that is not a file.
  Weights(Context cpu, std::filesystem::path path) : cpu_(cpu), path_(std::move(path)) {}

  Tensor read(const onnx_TensorProto* proto);

 private:
  Tensor from_bytes(std::string_view bytes, const Dims& sizes, DType dtype) const;
  Tensor from_fields(const onnx_TensorProto* proto, const Dims& sizes, DType dtype) const;
  std::string_view external_bytes(const onnx_TensorProto* proto, size_t expected);
  const MappedFile& external_file(const std::filesystem::path& location);

  Context cpu_;
  std::filesystem::path path_;
  std::map<std::filesystem::path, MappedFile> files_;
};

}  // namespace opdock::onnx
