#include "core/onnx/mapped_file.hpp"

#include <sys/mman.h>

#include <cstdio>

#include "opdock/error.hpp"

namespace opdock::onnx {
namespace {

[[noreturn]] void cannot_read(const std::filesystem::path& path, std::error_code error) {
  fail(error == std::errc::no_such_file_or_directory ? OD_NOT_FOUND : OD_INVALID_ARGUMENT,
       "cannot read ", path.string(), ": ",
       error == std::errc::not_supported ? "it is not a regular file" : error.message());
}

}  // namespace

MappedFile map_file(const std::filesystem::path& path) {
  std::error_code error;
  const size_t size = std::filesystem::file_size(path, error);
  if (error) {
    cannot_read(path, error);
  }
  if (size == 0) {
    return {};
  }
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  void* address =
      file ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0) : MAP_FAILED;
  if (address == MAP_FAILED) {
    cannot_read(path, {errno, std::generic_category()});
  }
  return {{static_cast<const char*>(address), size},
          std::shared_ptr<void>(address, [size](void* start) { munmap(start, size); })};
}

}  // namespace opdock::onnx
