find_package(fmt REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp generators/*.cpp)
add_library(opdock_conformance STATIC ${sources})
target_link_libraries(opdock_conformance PUBLIC opdock opdock_loader PRIVATE fmt::fmt)
# The loops over elements gain nothing from more, and the generators take twice as long to build.
target_compile_options(opdock_conformance PRIVATE -O1)
opdock_compile_by_folder(opdock_conformance)
