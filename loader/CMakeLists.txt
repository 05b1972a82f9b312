add_library(opdock_loader STATIC discovery.cpp library.cpp manifest_note.cpp)
target_compile_definitions(opdock_loader PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(opdock_loader PUBLIC opdock_registry PRIVATE ${CMAKE_DL_LIBS})
opdock_compile_by_folder(opdock_loader)
