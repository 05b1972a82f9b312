file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
opdock_add_plugin(composite
  MANIFEST ${OPDOCK_GENERATED}/composite/composite.yaml
  SOURCES ${sources}
  FOLDER ${OPDOCK_PLUGIN_FOLDER})
target_include_directories(composite_plugin PRIVATE ${PROJECT_SOURCE_DIR} ${OPDOCK_GENERATED}/composite)
# A composite that is declared and not defined is then an error at link time.
if(NOT OPDOCK_SANITIZE)
  target_link_options(composite_plugin PRIVATE LINKER:--no-undefined)
endif()
# A composite only makes calls, so optimising it further would just take time to build.
target_compile_options(composite_plugin PRIVATE -O1)
opdock_compile_by_folder(composite_plugin)
