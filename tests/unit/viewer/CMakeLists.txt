if(NOT WAYLINE_VIEWER)
  return()
endif()

wayline_test(viewer_test
  SOURCES
    background_test.cc
    brush_test.cc
    drawing_test.cc
    grid_test.cc
    mesh_test.cc
    query_test.cc
    units_test.cc
    watch_test.cc
  LINK wayline_viewer_model)
