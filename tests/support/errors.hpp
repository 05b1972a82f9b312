#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "opdock/error.hpp"

namespace opdock::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The message of the `Error` that `body` throws.
template <class Body>
std::string error_of(const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace opdock::test

#define EXPECT_ERROR(statement, message) \
  EXPECT_THAT(opdock::test::error_of([&] { statement; }), testing::HasSubstr(message))
