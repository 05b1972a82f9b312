# opdock_add_plugin(NAME MANIFEST FILE SOURCES FILE... [FOLDER DIR])
#
# Adds the target NAME_plugin, which builds NAME.so with its manifest embedded.
function(opdock_add_plugin name)
  if(NOT CMAKE_C_COMPILER_LOADED)
    message(FATAL_ERROR "A plugin's manifest is compiled as C: add C to the project's languages")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;FOLDER" "SOURCES")
  cmake_path(ABSOLUTE_PATH arg_MANIFEST)
  set(note ${CMAKE_CURRENT_BINARY_DIR}/${name}_manifest.c)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedManifest.cmake)
  add_custom_command(
    OUTPUT ${note}
    COMMAND ${CMAKE_COMMAND} -DMANIFEST=${arg_MANIFEST} -DOUTPUT=${note} -P ${script}
    DEPENDS ${arg_MANIFEST} ${script}
    VERBATIM)

  add_library(${name}_plugin MODULE ${arg_SOURCES} ${note})
  target_link_libraries(${name}_plugin PRIVATE opdock::sdk)
  # Standard-library templates would otherwise be exported, and shared with other plugins.
  target_link_options(${name}_plugin PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
  set_target_properties(${name}_plugin PROPERTIES OUTPUT_NAME ${name} PREFIX "")
  if(arg_FOLDER)
    set_target_properties(${name}_plugin PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${arg_FOLDER})
  endif()
endfunction()
