# The C++ tests. pytest finds the Python ones.
find_package(GTest REQUIRED)
include(GoogleTest)

# Plugins as outside vendors would write them, and some that are broken on purpose.
set(folder ${CMAKE_CURRENT_BINARY_DIR}/vendors)
function(add_test_plugin name source)
  opdock_add_plugin(${name}
    MANIFEST support/plugins/${name}.yaml SOURCES support/plugins/${source} FOLDER ${folder})
  add_dependencies(opdock_tests ${name}_plugin)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp loader/*.cpp registry/*.cpp)
add_executable(opdock_tests ${sources} core/c_caller.c)
target_link_libraries(opdock_tests PRIVATE opdock opdock_loader GTest::gmock_main)
target_compile_definitions(opdock_tests PRIVATE OPDOCK_TEST_PLUGINS="${folder}")
target_compile_options(opdock_tests PRIVATE -O0)
set_target_properties(opdock_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(opdock_tests composite_plugin cpu_plugin)
opdock_compile_by_folder(opdock_tests)
gtest_discover_tests(opdock_tests DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 120)

add_test_plugin(acme acme.cpp)
add_test_plugin(vendor vendor.cpp)
add_test_plugin(compiler compiler.cpp)
add_test_plugin(plain plain.c)
add_test_plugin(unwilling unwilling.c)
add_test_plugin(unlinked unlinked.c)
add_test_plugin(mistyped plain.c)
add_test_plugin(faulty faulty.cpp)
add_test_plugin(hasty hasty.c)

add_subdirectory(core/support)

find_package(dlpack REQUIRED)
add_subdirectory(plugins/cuda)

# The tests of a plugin over one of NVIDIA's libraries. The other arguments are the sources of
# stand-ins, which the program exports so that they come before the library's own functions.
function(add_library_tests name library)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/tests/support/cuda/)
  add_executable(${name}_tests ${name}_test.cpp ${ARGN})
  target_link_libraries(${name}_tests PRIVATE opdock simulated_cuda ${library} GTest::gmock_main)
  target_compile_definitions(${name}_tests PRIVATE OPDOCK_TEST_PLUGINS="${folder}")
  target_compile_options(${name}_tests PRIVATE -O0)
  set_target_properties(${name}_tests PROPERTIES
    ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(${name}_tests composite_plugin cpu_plugin cuda_plugin ${name}_plugin)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST
    PROPERTIES TIMEOUT 120 ENVIRONMENT OPDOCK_CACHE_DIR=${PROJECT_BINARY_DIR}/cache/opdock)
endfunction()

add_subdirectory(plugins/cublas)
add_subdirectory(plugins/cudnn)
add_subdirectory(plugins/nccl)
