find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
find_package(dlpack REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/opdock)

nanobind_add_module(opdock_python NOMINSIZE NB_SUPPRESS_WARNINGS
  arrays.cpp dlpack.cpp errors.cpp functions.cpp indexing.cpp module.cpp operators.cpp
  queries.cpp tensor_object.cpp values.cpp)
opdock_compile_by_folder(opdock_python)
target_include_directories(opdock_python PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(opdock_python PRIVATE opdock_onnx dlpack::dlpack Python::NumPy)
# Saves a jump in each call into CPython, of which a small op makes several.
target_compile_options(opdock_python PRIVATE -fno-plt)
set_target_properties(opdock_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package})

file(GLOB sources CONFIGURE_DEPENDS opdock/*.py opdock/*.pyi opdock/py.typed)
foreach(source IN LISTS sources ITEMS ${OPDOCK_GENERATED}/python/ops.py ${OPDOCK_GENERATED}/python/ops.pyi)
  cmake_path(GET source FILENAME name)
  add_custom_command(OUTPUT ${package}/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${source} ${package}/${name}
    DEPENDS ${source}
    VERBATIM)
  list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(opdock_python_files DEPENDS ${copies})
add_dependencies(opdock_python_files opdock_generate)
add_dependencies(opdock_python opdock_python_files)
add_dependencies(opdock_product opdock_python)
add_dependencies(opdock_lint_inputs opdock_python_files)
