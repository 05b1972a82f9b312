add_subdirectory(opgen)
add_subdirectory(conformance)
add_subdirectory(cli)
add_subdirectory(bench)
