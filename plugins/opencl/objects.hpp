// OpenCL's statuses as exceptions, and its objects as owners.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <string>

#include "opdock/error.hpp"

namespace opdock::opencl {

/// Throws unless the function `called` succeeded.
inline void check(cl_int status, std::string_view called) {
  if (status != CL_SUCCESS) {
    const bool lacks_memory =
        status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
    fail(lacks_memory ? OD_OUT_OF_MEMORY : OD_FAILED, called, " failed with status ", status);
  }
}

template <auto kRelease>
struct Releaser {
  void operator()(auto* object) const { kRelease(object); }
};

template <class Handle, auto kRelease>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<kRelease>>;

using Context = Owner<cl_context, clReleaseContext>;
using CommandQueue = Owner<cl_command_queue, clReleaseCommandQueue>;
using Program = Owner<cl_program, clReleaseProgram>;
using Kernel = Owner<cl_kernel, clReleaseKernel>;

/// Calls a function whose last parameter receives the status.
template <class Object, class Function, class... Arguments>
Object create(std::string_view called, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Object object(function(arguments..., &status));
  check(status, called);
  return object;
}

/// Calls a function whose last parameters are a capacity, a buffer, and where the size goes.
template <class Function, class... Arguments>
std::string query_text(std::string_view called, Function function, Arguments... arguments) {
  size_t bytes = 0;
  check(function(arguments..., 0, nullptr, &bytes), called);
  std::string answer(bytes, '\0');
  check(function(arguments..., bytes, answer.data(), nullptr), called);
  answer.resize(std::min(answer.size(), answer.find('\0')));
  return answer;
}

}  // namespace opdock::opencl
