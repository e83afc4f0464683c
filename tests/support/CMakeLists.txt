wayline_library(wayline_test_maps SOURCES ascii_map.cc oracle.cc PUBLIC wayline_grid)
wayline_library(wayline_test_server SOURCES child_process.cc server_process.cc PUBLIC wayline_client)
wayline_library(wayline_test_generated_maps SOURCES generated_map.cc
  PUBLIC wayline_formats wayline_grid)
