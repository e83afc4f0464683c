if(NOT WAYLINE_PROGRAMS)
  return()
endif()

add_subdirectory(formats)
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline)
