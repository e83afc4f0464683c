if(NOT WAYLINE_VIEWER)
  return()
endif()

wayline_benchmark(viewer_driver SOURCES viewer_driver.cc LINK wayline_viewer_app wayline_client_common)
