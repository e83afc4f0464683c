wayline_library(wayline_test_maps SOURCES ascii_map.cc PUBLIC wayline_grid)
wayline_library(wayline_test_server SOURCES child_process.cc server_process.cc PUBLIC wayline_client)
