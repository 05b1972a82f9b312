# The compiler settings and output folders of everything in this tree.

option(OPDOCK_PYTHON "Build the Python module" ON)
set(OPDOCK_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(OPDOCK_GENERATED ${PROJECT_BINARY_DIR}/generated)
set(OPDOCK_PLUGIN_FOLDER ${PROJECT_BINARY_DIR}/lib/opdock/plugins)

# A product and a sum are fused only where the code says so: results must not depend on the compiler.
add_compile_options(-Wall -Wextra -ffp-contract=off -ffunction-sections -fdata-sections)
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

if(OPDOCK_SANITIZE)
  add_compile_options(-fsanitize=${OPDOCK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${OPDOCK_SANITIZE})
endif()

find_program(OPDOCK_CCACHE ccache)
if(OPDOCK_CCACHE)
  set(CMAKE_C_COMPILER_LAUNCHER ${OPDOCK_CCACHE} base_dir=${PROJECT_SOURCE_DIR})
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
endif()

find_program(OPDOCK_MOLD mold)
if(OPDOCK_MOLD)
  add_link_options(-fuse-ld=mold)
endif()

# Parsing the standard headers is most of the cost of a small file, for the compiler and for
# clang-tidy alike. So targets made of many small files compile one folder at a time.
function(opdock_compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
