# find_package(opdock) gives opdock::opdock and opdock::onnx for programs, and opdock_add_plugin.
include(${CMAKE_CURRENT_LIST_DIR}/opdockTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/OpdockPlugin.cmake)
# libopdock finds its own libraries when it is loaded, in folders that a linker need not search.
target_link_options(opdock::opdock INTERFACE LINKER:--allow-shlib-undefined)
