add_subdirectory(opgen)
if(TARGET opdock)
  add_subdirectory(cli)
endif()
