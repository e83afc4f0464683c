wayline_test(grid_test SOURCES grid_test.cc LINK wayline_test_maps LABELS threads)
