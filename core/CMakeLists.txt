add_library(opdock_cpp_headers INTERFACE)
target_include_directories(opdock_cpp_headers INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(opdock_cpp_headers INTERFACE cxx_std_20)
target_link_libraries(opdock_cpp_headers INTERFACE opdock_headers)

find_package(dlpack REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS
  api/*.cpp dispatch/*.cpp graph/*.cpp model/*.cpp plan/*.cpp runtime/*.cpp support/*.cpp
  taylor/*.cpp tensor/*.cpp)
add_library(opdock SHARED ${sources})
add_library(opdock::opdock ALIAS opdock)
target_compile_definitions(opdock PRIVATE OPDOCK_VERSION="${PROJECT_VERSION}")
target_link_libraries(opdock
  PUBLIC opdock_cpp_headers
  PRIVATE opdock_loader dlpack::dlpack Threads::Threads)
# Worker threads and thread-local caches outlive any dlclose, so the library stays loaded.
target_link_options(opdock PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)
# The loops on the path of a call run once or twice, so unrolling and vectorising them costs time.
if(NOT OPDOCK_SANITIZE)
  target_compile_options(opdock PRIVATE $<$<CONFIG:Release>:-O2> -fno-plt)
endif()
opdock_compile_by_folder(opdock)
add_dependencies(opdock_product opdock)

add_subdirectory(onnx)
if(OPDOCK_PYTHON)
  add_subdirectory(python)
endif()
