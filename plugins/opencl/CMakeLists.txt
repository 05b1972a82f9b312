opdock_write_device_manifest(opencl true)

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
  message(STATUS "The opencl plugin is left out: it needs OpenCL's headers and loader")
  return()
endif()

opdock_add_device_plugin(opencl compiler.cpp devices.cpp plugin.cpp)
target_compile_definitions(opencl_plugin PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(opencl_plugin PRIVATE OpenCL::OpenCL)
