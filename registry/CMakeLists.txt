find_package(yaml-cpp REQUIRED)

# The public headers, with those that opgen writes.
add_library(opdock_headers INTERFACE)
target_include_directories(opdock_headers INTERFACE include ${OPDOCK_GENERATED}/include)
add_dependencies(opdock_headers opdock_generate)

# The spec parser. It depends on nothing generated, so opgen can use it.
add_library(opdock_specs STATIC
  condition.cpp document.cpp document_yaml.cpp dtype_set.cpp expression.cpp promotion.cpp schema.cpp
  suggestion.cpp value_arena.cpp)
target_include_directories(opdock_specs PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(opdock_specs PRIVATE yaml-cpp::yaml-cpp)
