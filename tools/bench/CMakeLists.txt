# The benchmark builds its own programs. This target only shows one to clang-tidy; the other needs
# libtorch, which the build's environment lacks.
add_executable(first_add EXCLUDE_FROM_ALL programs/first_add.cpp)
target_link_libraries(first_add PRIVATE opdock::opdock)
