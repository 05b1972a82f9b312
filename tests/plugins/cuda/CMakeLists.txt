if(NOT TARGET cuda_plugin)
  return()
endif()

add_library(simulated_cuda SHARED ${PROJECT_SOURCE_DIR}/tests/support/cuda/simulator.cpp)
target_include_directories(simulated_cuda PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(simulated_cuda SYSTEM PUBLIC
  $<TARGET_PROPERTY:CUDA::cudart,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(simulated_cuda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_executable(cuda_tests platform_test.cpp)
target_link_libraries(cuda_tests PRIVATE opdock simulated_cuda dlpack::dlpack GTest::gmock_main)
target_compile_definitions(cuda_tests PRIVATE OPDOCK_TEST_PLUGINS="${folder}")
target_compile_options(cuda_tests PRIVATE -O0)
set_target_properties(cuda_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_dependencies(cuda_tests composite_plugin cpu_plugin cuda_plugin)
gtest_discover_tests(cuda_tests DISCOVERY_MODE PRE_TEST
  PROPERTIES TIMEOUT 120 ENVIRONMENT OPDOCK_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/opdock)
