find_package(fmt REQUIRED)

add_executable(opgen cpp_headers.cpp main.cpp python_files.cpp spec_table.cpp specs.cpp)
target_link_libraries(opgen PRIVATE opdock_specs fmt::fmt)
set_target_properties(opgen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE specs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/op-yaml/*.yaml)
list(TRANSFORM specs REPLACE "^.*/op-yaml/(.*)\\.yaml$" "include/opdock/args/\\1.hpp" OUTPUT_VARIABLE args)
set(generated
  specs.cpp
  ${args} include/opdock/ops.hpp
  composite/composite.yaml composite/composites.hpp
  python/ops.py python/ops.pyi)
list(TRANSFORM generated PREPEND ${OPDOCK_GENERATED}/)
add_custom_command(
  OUTPUT ${generated}
  COMMAND opgen ${PROJECT_SOURCE_DIR}/op-yaml ${OPDOCK_GENERATED} ${PROJECT_VERSION}
  DEPENDS opgen ${specs}
  COMMENT "Generating from op-yaml/")
add_custom_target(opdock_generate DEPENDS ${generated})
add_dependencies(opdock_lint_inputs opdock_generate)
