if(NOT TARGET opdock_cuda_runtime OR NOT TARGET CUDA::cublasLt)
  return()
endif()

opdock_add_plugin(cublas
  MANIFEST cublas.yaml
  SOURCES gemm.cpp matmul.cpp problem.cpp
  FOLDER ${OPDOCK_PLUGIN_FOLDER})
target_link_libraries(cublas_plugin PRIVATE opdock_cuda_runtime CUDA::cublasLt)
opdock_compile_by_folder(cublas_plugin)
add_dependencies(opdock_product cublas_plugin)
