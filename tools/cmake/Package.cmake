# What `cmake --install` installs, and the CMake package. The build folder has the same layout, so
# either is a prefix in which other projects find opdock.
include(CMakePackageConfigHelpers)

set(package lib/cmake/opdock)

set_target_properties(opdock_headers PROPERTIES EXPORT_NAME headers)
set_target_properties(opdock_cpp_headers PROPERTIES EXPORT_NAME cpp_headers)
set_target_properties(opdock_sdk PROPERTIES EXPORT_NAME sdk)
set_target_properties(opdock_onnx PROPERTIES EXPORT_NAME onnx)
set_target_properties(opdock opdock_onnx opdock_cli PROPERTIES
  INSTALL_RPATH $ORIGIN/../lib INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS opdock opdock_onnx opdock_sdk opdock_cpp_headers opdock_headers
  EXPORT opdock LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS opdock_cli DESTINATION bin)
install(DIRECTORY ${OPDOCK_PLUGIN_FOLDER} DESTINATION lib/opdock)
install(
  DIRECTORY registry/include core/include core/onnx/include plugins/sdk/include ${OPDOCK_GENERATED}/include
  DESTINATION .)

export(EXPORT opdock NAMESPACE opdock:: FILE ${PROJECT_BINARY_DIR}/${package}/opdockTargets.cmake)
install(EXPORT opdock NAMESPACE opdock:: FILE opdockTargets.cmake DESTINATION ${package})

set(version_file ${PROJECT_BINARY_DIR}/${package}/opdockConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMinorVersion)
install(FILES ${version_file} DESTINATION ${package})
foreach(name opdockConfig.cmake OpdockPlugin.cmake EmbedManifest.cmake plugin.map)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/${name} ${package}/${name} COPYONLY)
  install(FILES ${CMAKE_CURRENT_LIST_DIR}/${name} DESTINATION ${package})
endforeach()
