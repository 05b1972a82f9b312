#include "tools/cli/npy.hpp"

#include <bit>
#include <cstring>
#include <fstream>

#include "opdock/npy.hpp"
#include "opdock/ops.hpp"
#include "tools/cli/sizes.hpp"

namespace opdock::cli {
namespace {

static_assert(std::endian::native == std::endian::little);

using npy::kMagic;
using npy::type_code;

struct Header {
  DType dtype = OD_NO_DTYPE;
  bool big_endian = false;
  bool column_major = false;
  Dims sizes;
};

/// What follows `key` in the header, which is a Python dict.
std::string_view value_at(std::string_view header, std::string_view key) {
  const size_t start = header.find_first_not_of(": ", header.find(':', header.find(key)));
  require(start != std::string_view::npos, "its header has no ", key);
  return header.substr(start);
}

Header parse_header(std::string_view source) {
  Header header;
  std::string_view type = value_at(source, "descr");
  require(!type.starts_with('['), "it holds records, not numbers");
  type = type.substr(1, type.find(type.front(), 1) - 1);
  header.big_endian = type.starts_with('>');
  const std::string_view code = type.substr(type.find_first_of("<>|=") == 0 ? 1 : 0);
  for (int number = OD_BOOL; number <= OD_COMPLEX128; ++number) {
    if (!code.empty() && type_code(static_cast<DType>(number)) == code) {
      header.dtype = static_cast<DType>(number);
    }
  }
  require(is_valid(header.dtype), "its dtype \"", type, "\" is not one of opdock's numbers");
  const std::string_view order = value_at(source, "fortran_order");
  header.column_major = order.starts_with("True");
  require(header.column_major || order.starts_with("False"),
          "its fortran_order is not True or False");
  const std::string_view shape = value_at(source, "shape");
  header.sizes = parse_sizes(shape.substr(0, shape.find(')')));
  return header;
}

/// The next `count` bytes of `rest`.
std::string_view take(std::string_view& rest, size_t count) {
  require(count <= rest.size(), "it is truncated: ", count - rest.size(), " bytes are missing");
  return std::exchange(rest, rest.substr(count)).substr(0, count);
}

void make_native(std::span<char> bytes, const Header& header) {
  const size_t width = bytes_of(header.dtype) / (is_complex(header.dtype) ? 2 : 1);
  for (size_t start = 0; header.big_endian && start < bytes.size(); start += width) {
    std::ranges::reverse(bytes.subspan(start, width));
  }
  if (header.dtype == bool_) {
    std::ranges::replace_if(bytes, [](char byte) { return byte != 0; }, 1);
  }
}

Tensor parse(std::string_view rest) {
  require(!rest.starts_with("PK"), "it is an .npz archive: save each array with numpy.save");
  require(rest.starts_with(kMagic), "it is not an .npy file");
  const int version = static_cast<unsigned char>(take(rest, kMagic.size() + 2)[kMagic.size()]);
  require(version >= 1 && version <= 3, "it is of the unknown .npy version ", version);
  uint32_t header_size = 0;
  std::ranges::copy(take(rest, version == 1 ? 2 : 4), reinterpret_cast<char*>(&header_size));
  Header header = parse_header(take(rest, header_size));
  const std::string_view data =
      take(rest, product({product(header.sizes), bytes_of(header.dtype)}));
  require(rest.empty(), "it has ", rest.size(), " bytes after its array");

  Dims order = Dims::range(0, header.sizes.size());
  if (header.column_major) {
    std::ranges::reverse(header.sizes);
    std::ranges::reverse(order);
  }
  const Tensor tensor = Tensor::empty(header.sizes, header.dtype);
  std::ranges::copy(data, tensor.view().data<char>());
  make_native({tensor.view().data<char>(), data.size()}, header);
  return header.column_major ? ops::copy(ops::transpose(tensor, order)) : tensor;
}

}  // namespace

Tensor read_npy(const std::filesystem::path& path) {
  require(!std::filesystem::is_directory(path), "cannot read ", path.string(), ": it is a folder");
  const std::ifstream file(path, std::ios::binary);
  require(file.good(), "cannot read ", path.string(), ": ", std::strerror(errno));
  try {
    return parse(text(file.rdbuf()));
  } catch (const Error& error) {
    fail(error.code(), path.string(), ": ", error.what());
  }
}

void write_npy(const std::filesystem::path& path, const Tensor& tensor) {
  const Tensor host = tensor.to("cpu");
  npy::write(path, (host.is_contiguous() ? host : ops::copy(host)).view());
}

}  // namespace opdock::cli
