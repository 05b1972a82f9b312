add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE opdock::opdock)
set_target_properties(tour PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Examples.Tour COMMAND tour)
set_tests_properties(Examples.Tour PROPERTIES
  PASS_REGULAR_EXPRESSION "^.2, 1. 1.5 7.5\n.2, 2. 1.5 1.5 1.5 1.5\n$")

opdock_add_plugin(tiny MANIFEST plugin/tiny.yaml SOURCES plugin/tiny.cpp FOLDER ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Examples.PluginRunsInAModel
  COMMAND opdock_cli run ${CMAKE_CURRENT_SOURCE_DIR}/digits/digits.onnx --profile)
set_tests_properties(Examples.PluginRunsInAModel PROPERTIES
  ENVIRONMENT OPDOCK_PLUGIN_PATH=$<TARGET_FILE:tiny_plugin>
  PASS_REGULAR_EXPRESSION "tiny +relu")
