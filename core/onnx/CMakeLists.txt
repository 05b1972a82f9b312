# upb reads the files: libprotobuf and libonnx crash a process that has loaded other builds of them.
find_package(Protobuf CONFIG REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter)
find_file(OPDOCK_ONNX_PROTO onnx-ml.proto HINTS ${Python_SITELIB} PATH_SUFFIXES onnx REQUIRED)

set(reader ${OPDOCK_GENERATED}/onnx)
set(reader_files onnx-ml.upb.h onnx-ml.upb_minitable.h onnx-ml.upb_minitable.c)
list(TRANSFORM reader_files PREPEND ${reader}/)
cmake_path(GET OPDOCK_ONNX_PROTO PARENT_PATH proto_folder)
file(MAKE_DIRECTORY ${reader})
add_custom_command(
  OUTPUT ${reader_files}
  COMMAND protobuf::protoc -I ${proto_folder} --upb_out=${reader} --upb_minitable_out=${reader}
    --plugin=protoc-gen-upb=$<TARGET_FILE:protobuf::protoc-gen-upb>
    --plugin=protoc-gen-upb_minitable=$<TARGET_FILE:protobuf::protoc-gen-upb_minitable>
    onnx-ml.proto
  DEPENDS ${OPDOCK_ONNX_PROTO}
  VERBATIM)
add_custom_target(opdock_onnx_reader DEPENDS ${reader_files})
add_dependencies(opdock_lint_inputs opdock_onnx_reader)

file(GLOB lowerings CONFIGURE_DEPENDS lowerings/*.cpp)
add_library(opdock_onnx SHARED
  check.cpp importer.cpp mapped_file.cpp node.cpp weights.cpp ${lowerings}
  ${reader}/onnx-ml.upb_minitable.c)
opdock_compile_by_folder(opdock_onnx)
add_dependencies(opdock_onnx opdock_onnx_reader)
target_include_directories(opdock_onnx
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(opdock_onnx SYSTEM PRIVATE ${reader})
target_link_libraries(opdock_onnx PUBLIC opdock PRIVATE protobuf::libupb)
target_link_options(opdock_onnx PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(opdock_product opdock_onnx)
