#include "core/onnx/weights.hpp"

#include <bit>
#include <charconv>
#include <cstring>

#include "core/onnx/proto.hpp"

namespace opdock::onnx {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

// In the order of TensorProto.DataType.
constexpr std::array kOnnxDTypes{OD_NO_DTYPE,
                                 float32,
                                 uint8,
                                 int8,
                                 uint16,
                                 int16,
                                 int32,
                                 int64,
                                 OD_STRING,
                                 bool_,
                                 float16,
                                 float64,
                                 uint32,
                                 uint64,
                                 complex64,
                                 complex128,
                                 bfloat16,
                                 OD_FLOAT8_E4M3FN,
                                 OD_FLOAT8_E4M3FNUZ,
                                 OD_FLOAT8_E5M2,
                                 OD_FLOAT8_E5M2FNUZ,
                                 OD_UINT4,
                                 OD_INT4,
                                 OD_FLOAT4_E2M1,
                                 OD_FLOAT8_E8M0,
                                 OD_UINT2,
                                 OD_INT2};

size_t byte_count(const Dims& sizes, DType dtype) {
  return product({product(sizes), bytes_of(dtype)});
}

template <class T>
std::string_view bytes_in(std::span<const T> field) {
  return {reinterpret_cast<const char*>(field.data()), field.size_bytes()};
}

/// The low `width` bytes of each integer: narrow dtypes are stored in a wider field.
template <class T>
std::string narrowed(std::span<const T> field, size_t width) {
  std::string bytes(field.size() * width, '\0');
  for (size_t index = 0; index < field.size(); ++index) {
    std::memcpy(&bytes[index * width], &field[index], width);
  }
  return bytes;
}

size_t parse_count(std::string_view key, std::string_view digits) {
  size_t count = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
  require(error == std::errc() && end == digits.end(), "the external data's ", key, " \"", digits,
          "\" is not a count of bytes");
  return count;
}

bool is_within(const fs::path& folder, const fs::path& file) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

}  // namespace

DType to_dtype(int64_t code) {
  require(code > 0, "the element type is not set");
  if (code >= std::ssize(kOnnxDTypes)) {
    fail(OD_UNSUPPORTED, "element type ", code);
  }
  if (class_of(kOnnxDTypes[code]) == DTypeClass::storage) {
    fail(OD_UNSUPPORTED, "dtype ", kOnnxDTypes[code]);
  }
  return kOnnxDTypes[code];
}

Tensor Weights::read(const onnx_TensorProto* proto) {
  const DType dtype = to_dtype(onnx_TensorProto_data_type(proto));
  const Dims sizes = items(onnx_TensorProto_dims, proto);
  require(std::ranges::all_of(sizes, [](int64_t size) { return size >= 0; }), "shape ", sizes,
          " has a negative size");
  if (onnx_TensorProto_has_segment(proto)) {
    fail(OD_UNSUPPORTED, "segments");
  }
  if (onnx_TensorProto_data_location(proto) == onnx_TensorProto_EXTERNAL) {
    return from_bytes(external_bytes(proto, byte_count(sizes, dtype)), sizes, dtype);
  }
  if (onnx_TensorProto_has_raw_data(proto)) {
    return from_bytes(view(onnx_TensorProto_raw_data(proto)), sizes, dtype);
  }
  return from_fields(proto, sizes, dtype);
}

Tensor Weights::from_bytes(std::string_view bytes, const Dims& sizes, DType dtype) const {
  require(bytes.size() == byte_count(sizes, dtype), "it has ", bytes.size(), " bytes of data, and ",
          dtype, " ", sizes, " needs ", byte_count(sizes, dtype));
  // A copy, since a mapping would change with its file, or end the process if that were truncated.
  const Tensor tensor = Tensor::empty(sizes, dtype, cpu_);
  if (dtype == bool_) {
    std::ranges::transform(bytes, tensor.view().data<bool>(), [](char byte) { return byte != 0; });
  } else {
    std::ranges::copy(bytes, tensor.view().data<char>());
  }
  return tensor.as_constant();
}

Tensor Weights::from_fields(const onnx_TensorProto* proto, const Dims& sizes, DType dtype) const {
  switch (dtype) {
    case float32:
    case complex64:
      return from_bytes(bytes_in(items(onnx_TensorProto_float_data, proto)), sizes, dtype);
    case float64:
    case complex128:
      return from_bytes(bytes_in(items(onnx_TensorProto_double_data, proto)), sizes, dtype);
    case int64:
      return from_bytes(bytes_in(items(onnx_TensorProto_int64_data, proto)), sizes, dtype);
    case uint32:
    case uint64:
      return from_bytes(narrowed(items(onnx_TensorProto_uint64_data, proto), bytes_of(dtype)),
                        sizes, dtype);
    default:
      return from_bytes(narrowed(items(onnx_TensorProto_int32_data, proto), bytes_of(dtype)), sizes,
                        dtype);
  }
}

std::string_view Weights::external_bytes(const onnx_TensorProto* proto, size_t expected) {
  std::string_view location;
  size_t offset = 0;
  size_t length = expected;
  for (const auto* entry : items(onnx_TensorProto_external_data, proto)) {
    const std::string_view key = view(onnx_StringStringEntryProto_key(entry));
    const std::string_view value = view(onnx_StringStringEntryProto_value(entry));
    if (key == "location") {
      location = value;
    } else if (key == "offset") {
      offset = parse_count(key, value);
    } else if (key == "length") {
      length = parse_count(key, value);
    }
  }
  require(!location.empty() && location.find('\0') == std::string_view::npos,
          "its external data has no valid location");
  const MappedFile& file = external_file(location);
  require(offset <= file.view.size() && length <= file.view.size() - offset, "its ", length,
          " bytes at offset ", offset, " go past the end of ", location, ", which has ",
          file.view.size());
  return file.view.substr(offset, length);
}

const MappedFile& Weights::external_file(const fs::path& location) {
  if (const auto found = files_.find(location); found != files_.end()) {
    return found->second;
  }
  require(!path_.empty(), "its data is in ", location.string(), ": load the model from its path");
  const fs::path folder = fs::canonical(fs::absolute(path_).parent_path());
  require(is_within(folder, (folder / location).lexically_normal()), "its external data ",
          location.string(), " is outside the model's folder");
  // In a Hugging Face cache, the model and its data are both links into one folder of blobs.
  const fs::path target = fs::weakly_canonical(folder / location);
  require(is_within(folder, target) || target.parent_path() == fs::canonical(path_).parent_path(),
          "its external data ", location.string(), " is a link to outside the model's folder");
  return files_[location] = map_file(target);
}

}  // namespace opdock::onnx
