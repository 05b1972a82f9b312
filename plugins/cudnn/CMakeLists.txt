if(NOT TARGET opdock_cuda_runtime)
  return()
endif()

get_target_property(runtime CUDA::cudart IMPORTED_LOCATION)
get_target_property(headers CUDA::cudart INTERFACE_INCLUDE_DIRECTORIES)
cmake_path(GET runtime PARENT_PATH libraries)
find_path(CUDNN_INCLUDE_DIR cudnn_version.h HINTS ${headers})
find_library(CUDNN_LIBRARY cudnn HINTS ${libraries})
set(version 0)
if(CUDNN_INCLUDE_DIR AND CUDNN_LIBRARY)
  file(STRINGS ${CUDNN_INCLUDE_DIR}/cudnn_version.h lines REGEX "^#define CUDNN_M(AJ|IN)OR ")
  string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
  list(JOIN numbers . version)
endif()
# Attention became one operation in 9.13.1.
if(version VERSION_LESS 9.14)
  message(STATUS "The cudnn plugin is left out: it needs cuDNN 9.14 or later")
  return()
endif()

add_library(opdock_cudnn INTERFACE)
target_include_directories(opdock_cudnn SYSTEM INTERFACE ${CUDNN_INCLUDE_DIR})
target_link_libraries(opdock_cudnn INTERFACE ${CUDNN_LIBRARY})

opdock_add_plugin(cudnn
  MANIFEST cudnn.yaml
  SOURCES attention.cpp conv.cpp graph.cpp layer_norm.cpp library.cpp operands.cpp plan.cpp
    plugin.cpp pool.cpp softmax.cpp
  FOLDER ${OPDOCK_PLUGIN_FOLDER})
target_link_libraries(cudnn_plugin PRIVATE opdock_cuda_runtime opdock_cudnn)
opdock_compile_by_folder(cudnn_plugin)
add_dependencies(opdock_product cudnn_plugin)
