option(OPDOCK_CUDA "Build the CUDA plugins if the toolkit is found" ON)
set(OPDOCK_CUDA_ARCHITECTURES "-gencode=arch=compute_75,code=compute_75;-gencode=arch=compute_90,code=sm_90"
  CACHE STRING "What nvcc compiles CUB's sort and scan for. All other kernels are compiled when they run.")

opdock_write_device_manifest(cuda false)

if(OPDOCK_CUDA)
  # 12.8 is the first whose runtime library loads code.
  find_package(CUDAToolkit 12.8 QUIET GLOBAL)
endif()
if(NOT OPDOCK_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "The CUDA plugins are left out: they need the CUDA toolkit, 12.8 or later")
  return()
endif()
find_package(dlpack REQUIRED)

# For each plugin of the platform: its headers, and the library that they call.
add_library(opdock_cuda_runtime INTERFACE)
target_include_directories(opdock_cuda_runtime INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(opdock_cuda_runtime INTERFACE CUDA::cudart)

# This is the only file for nvcc. As a language of the project, CUDA would get every C++ option.
add_custom_command(
  OUTPUT algorithms.o
  COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER}
    -std=c++20 -O2 ${OPDOCK_CUDA_ARCHITECTURES} -Xcompiler=-fPIC,-fvisibility=hidden
    -I${PROJECT_SOURCE_DIR} -c ${CMAKE_CURRENT_SOURCE_DIR}/algorithms.cu -o algorithms.o
  DEPENDS algorithms.cu algorithms.hpp
  VERBATIM)

opdock_add_device_plugin(cuda compiler.cpp plugin.cpp staging.cpp algorithms.o)
target_link_libraries(cuda_plugin PRIVATE opdock_cuda_runtime CUDA::nvrtc dlpack::dlpack)
