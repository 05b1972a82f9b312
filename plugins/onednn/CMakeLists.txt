find_package(dnnl QUIET)
# Any other build would start threads of its own beside the host's.
if(NOT dnnl_FOUND OR NOT DNNL_CPU_RUNTIME STREQUAL "THREADPOOL")
  message(STATUS "The onednn plugin is left out: it needs a threadpool build of oneDNN")
  return()
endif()

opdock_add_plugin(onednn
  MANIFEST onednn.yaml
  SOURCES conv.cpp matmul.cpp plugin.cpp primitive.cpp
  FOLDER ${OPDOCK_PLUGIN_FOLDER})
target_include_directories(onednn_plugin PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(onednn_plugin PRIVATE DNNL::dnnl)
add_dependencies(opdock_product onednn_plugin)
