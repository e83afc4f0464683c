add_subdirectory(formats)
install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline)
