add_subdirectory(opgen)
add_subdirectory(cli)
