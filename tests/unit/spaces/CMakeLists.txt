wayline_test(spaces_test SOURCES grids_test.cc square_test.cc LINK wayline_test_maps LABELS threads)
