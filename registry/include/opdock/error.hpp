#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

#include "opdock/c/types.h"

namespace opdock {

/// What every opdock function throws. It crosses the C interface as an `od_status`.
class Error : public std::runtime_error {
 public:
  Error(od_code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  od_code code() const noexcept { return code_; }

 private:
  od_code code_;
};

/// Joins anything that can be streamed. It stands in for <format>, which the compilers of current
/// long-term Linux releases lack.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream stream;
  (stream << ... << parts);
  return stream.str();
}

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(od_code code, const Parts&... parts) {
  throw Error(code, text(parts...));
}

/// Throws OD_INVALID_ARGUMENT unless `condition` holds.
template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) {
    fail(OD_INVALID_ARGUMENT, parts...);
  }
}

}  // namespace opdock
