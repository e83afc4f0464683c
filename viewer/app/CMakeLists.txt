wayline_library(wayline_viewer_app
  SOURCES
    app.cc
    floor_picker.cc
    help.cc
    status_bar.cc
    top_bar.cc
  PUBLIC wayline_viewer_tools)
