find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(opdock_cli
  explain.cpp inputs.cpp main.cpp npy.cpp ops.cpp plugin_check.cpp plugin_new.cpp plugins.cpp
  run.cpp table.cpp)
opdock_compile_by_folder(opdock_cli)
target_link_libraries(opdock_cli PRIVATE
  opdock_conformance opdock_onnx opdock_specs CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
set_target_properties(opdock_cli PROPERTIES OUTPUT_NAME opdock)
# Nothing here is on a hot path, and optimising the libraries' templates doubles the time to build.
target_compile_options(opdock_cli PRIVATE -O1)
add_dependencies(opdock_product opdock_cli)

# `plugin new` carries the manual's example.
set(files "")
foreach(name CMakeLists.txt tiny.cpp tiny.yaml)
  set(path ${PROJECT_SOURCE_DIR}/docs/examples/plugin/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND files "{\"${name}\", R\"file(${text})file\"},\n")
endforeach()
configure_file(plugin_template.hpp.in ${OPDOCK_GENERATED}/cli/plugin_template.hpp @ONLY)
target_include_directories(opdock_cli PRIVATE ${OPDOCK_GENERATED}/cli)
