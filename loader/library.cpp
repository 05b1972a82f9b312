#include "loader/library.hpp"

#include <dlfcn.h>

#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

#include "opdock/error.hpp"

namespace opdock {
namespace {

// Worked out at load: the loader may know the file by a relative path, and the program may move.
const std::filesystem::path kCoreLocation = [] {
  std::error_code error;
  return std::filesystem::weakly_canonical(boost::dll::this_line_location(error), error);
}();

}  // namespace

EntryPoint open_library(const std::filesystem::path& path) {
  namespace mode = boost::dll::load_mode;
  // Binding now turns a missing symbol into a reason to skip, not a crash in the middle of a call.
  const auto flags = mode::rtld_now | mode::rtld_local | static_cast<mode::type>(RTLD_NODELETE);
  std::error_code error;
  const boost::dll::shared_library library(path, error, flags);
  if (error) {
    const char* reason = dlerror();
    fail(OD_FAILED, reason != nullptr ? reason : error.message());
  }
  require(library.has("od_plugin_open"), "the library does not export od_plugin_open");
  return &library.get<std::remove_pointer_t<EntryPoint>>("od_plugin_open");
}

std::filesystem::path core_location() { return kCoreLocation; }

}  // namespace opdock
