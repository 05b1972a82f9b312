if(TARGET nccl_plugin AND TARGET cublas_plugin)
  add_library_tests(nccl "opdock_nccl;CUDA::cublasLt" cublas_simulator.cpp nccl_simulator.cpp)
  add_dependencies(nccl_tests cublas_plugin)
endif()
