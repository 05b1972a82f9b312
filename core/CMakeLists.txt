add_library(opdock_cpp_headers INTERFACE)
target_include_directories(opdock_cpp_headers INTERFACE include)
target_link_libraries(opdock_cpp_headers INTERFACE opdock_headers)

add_subdirectory(onnx)
if(OPDOCK_PYTHON)
  add_subdirectory(python)
endif()
