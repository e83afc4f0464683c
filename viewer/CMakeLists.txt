if(NOT WAYLINE_VIEWER)
  return()
endif()

add_subdirectory(model)
add_subdirectory(ui)
add_subdirectory(tools)
add_subdirectory(app)

wayline_program(wayline-viewer COMPONENT viewer
  SOURCES main.cc
  LINK wayline_viewer_app wayline_client_common absl::strings)
