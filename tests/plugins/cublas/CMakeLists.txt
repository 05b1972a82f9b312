if(TARGET cublas_plugin)
  add_library_tests(cublas CUDA::cublasLt cublas_simulator.cpp)
endif()
