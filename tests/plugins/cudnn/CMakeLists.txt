if(TARGET cudnn_plugin)
  add_library_tests(cudnn opdock_cudnn cudnn_graphs.cpp cudnn_simulator.cpp)
  target_compile_definitions(cudnn_tests PRIVATE OPDOCK_DRIVER_STUB="${CUDA_cuda_driver_LIBRARY}")
endif()
