add_subdirectory(opgen)
