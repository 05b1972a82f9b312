# opdock_embed_sources(TARGET HEADER NAMESPACE FILE...)
#
# Gives TARGET a header with a SourceFile for each file of kernel source: map.cl is sources::kMap.
function(opdock_embed_sources target header namespace)
  set(definitions "")
  foreach(path IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH path)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    cmake_path(GET path STEM stem)
    string(SUBSTRING ${stem} 0 1 initial)
    string(SUBSTRING ${stem} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    file(READ ${path} text)
    string(APPEND definitions
      "inline constexpr device::SourceFile k${initial}${rest}{\"${stem}.cl\", R\"source(${text})source\"};\n")
  endforeach()
  file(CONFIGURE OUTPUT ${OPDOCK_GENERATED}/${target}/${header} @ONLY CONTENT
    "#pragma once\n#include \"plugins/device/source_file.hpp\"\nnamespace @namespace@::sources {\n@definitions@}\n")
  target_include_directories(${target} PRIVATE ${OPDOCK_GENERATED}/${target})
endfunction()

# What the cuda and opencl plugins share: a platform's bookkeeping, and every kernel.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB kernel_sources CONFIGURE_DEPENDS source/*.cl)
add_library(opdock_device STATIC EXCLUDE_FROM_ALL ${sources})
target_include_directories(opdock_device PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(opdock_device PUBLIC opdock::sdk)
# Nearly all of it writes source text, which is not worth the time that -O3 takes to build.
target_compile_options(opdock_device PRIVATE -O1)
opdock_embed_sources(opdock_device device_sources.hpp opdock::device ${kernel_sources})
opdock_compile_by_folder(opdock_device)

# opdock_write_device_manifest(PLATFORM MAY_DECLINE)
#
# It is PLATFORM.yaml followed by kernels.yaml. The docs need it even where the plugin is left out.
function(opdock_write_device_manifest platform may_decline)
  set(kernels ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kernels.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${platform}.yaml ${kernels})
  file(READ ${platform}.yaml own)
  file(READ ${kernels} shared)
  file(CONFIGURE OUTPUT ${platform}.yaml CONTENT "${own}${shared}" @ONLY)
endfunction()

# opdock_add_device_plugin(PLATFORM SOURCE...)
#
# It has that manifest, and its source/ folder is embedded.
function(opdock_add_device_plugin platform)
  opdock_add_plugin(${platform}
    MANIFEST ${CMAKE_CURRENT_BINARY_DIR}/${platform}.yaml SOURCES ${ARGN} FOLDER ${OPDOCK_PLUGIN_FOLDER})
  file(GLOB own_sources CONFIGURE_DEPENDS source/*.cl)
  opdock_embed_sources(${platform}_plugin ${platform}_sources.hpp opdock::${platform} ${own_sources})
  target_link_libraries(${platform}_plugin PRIVATE opdock_device)
  opdock_compile_by_folder(${platform}_plugin)
  add_dependencies(opdock_product ${platform}_plugin)
endfunction()
