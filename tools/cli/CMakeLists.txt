find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# The program holds its data files as strings: page.html is embedded::page_html.
set(definitions "")
foreach(name mindspore.yaml page.css page.html page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS queries/${name})
  file(READ queries/${name} content)
  string(MAKE_C_IDENTIFIER ${name} identifier)
  string(APPEND definitions "inline constexpr const char* ${identifier} = R\"file(${content})file\";\n")
endforeach()
file(CONFIGURE OUTPUT ${OPDOCK_GENERATED}/cli/embedded_files.hpp @ONLY
  CONTENT "#pragma once\nnamespace opdock::cli::embedded {\n@definitions@}\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp queries/*.cpp)
add_executable(opdock_cli ${sources})
target_include_directories(opdock_cli PRIVATE ${OPDOCK_GENERATED}/cli)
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
