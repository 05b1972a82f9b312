find_package(yaml-cpp REQUIRED)
# Boost's headers come without a CMake package in some distributions.
find_path(OPDOCK_BOOST_HEADERS boost/dll/shared_library.hpp REQUIRED)

# The public headers, with those that opgen writes.
add_library(opdock_headers INTERFACE)
target_include_directories(opdock_headers INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${OPDOCK_GENERATED}/include>)
add_dependencies(opdock_headers opdock_generate)

# The spec parser. It depends on nothing generated, so opgen can use it.
add_library(opdock_specs STATIC
  condition.cpp description.cpp document.cpp document_yaml.cpp dtype_set.cpp expression.cpp
  promotion.cpp schema.cpp suggestion.cpp value_arena.cpp)
target_include_directories(opdock_specs PUBLIC ${PROJECT_SOURCE_DIR} include)
target_link_libraries(opdock_specs PRIVATE yaml-cpp::yaml-cpp)
opdock_compile_by_folder(opdock_specs)

file(GLOB rules CONFIGURE_DEPENDS rules/*.cpp)
set_source_files_properties(${OPDOCK_GENERATED}/specs.cpp PROPERTIES GENERATED ON)
add_library(opdock_registry STATIC
  canonical.cpp catalog.cpp example.cpp formula_builder.cpp formula_writer.cpp inference.cpp
  kernel_table.cpp manifest.cpp selection.cpp sparse.cpp ${rules} ${OPDOCK_GENERATED}/specs.cpp)
target_link_libraries(opdock_registry PUBLIC opdock_specs opdock_headers)
target_include_directories(opdock_registry SYSTEM PUBLIC ${OPDOCK_BOOST_HEADERS})
opdock_compile_by_folder(opdock_registry)
