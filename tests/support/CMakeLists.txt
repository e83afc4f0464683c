wayline_library(wayline_test_maps SOURCES ascii_map.cc PUBLIC wayline_grid)
