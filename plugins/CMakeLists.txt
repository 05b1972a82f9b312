add_library(opdock_sdk INTERFACE)
add_library(opdock::sdk ALIAS opdock_sdk)
target_include_directories(opdock_sdk INTERFACE sdk/include)
target_link_libraries(opdock_sdk INTERFACE opdock_cpp_headers)

add_subdirectory(composite)
add_subdirectory(cpu)
add_subdirectory(onednn)
add_dependencies(opdock_product composite_plugin cpu_plugin)
