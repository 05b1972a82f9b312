cmake_minimum_required(VERSION 3.25)
project(opdock VERSION 0.1.0 LANGUAGES C CXX)

include(CTest)
include(tools/cmake/BuildSettings.cmake)
include(tools/cmake/OpdockPlugin.cmake)

# What users get, without the tests; and the generated files that the linters read.
add_custom_target(opdock_product)
add_custom_target(opdock_lint_inputs)

add_subdirectory(registry)
add_subdirectory(loader)
add_subdirectory(core)
add_subdirectory(plugins)
add_subdirectory(tools)
include(tools/cmake/Package.cmake)
if(BUILD_TESTING)
  add_subdirectory(tests)
  add_subdirectory(docs/examples)
endif()
