if(NOT WAYLINE_VIEWER)
  return()
endif()

wayline_test(viewer_session_test
  SOURCES controls_test.cc mesh_session_test.cc session_test.cc units_session_test.cc
  LINK wayline_viewer_model wayline_test_server
  NEEDS wayline-server)

add_test(NAME viewer_window_test COMMAND python3 -B -m tests.integration.viewer.window_test
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
# Mesa's driver leaks a little as it is unloaded, and then has no name to suppress it by.
set_tests_properties(viewer_window_test PROPERTIES TIMEOUT 900 ENVIRONMENT
  "WAYLINE_BIN=${PROJECT_BINARY_DIR}/bin;ASAN_OPTIONS=detect_leaks=0")
