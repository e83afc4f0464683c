wayline_test(spaces_test SOURCES square_test.cc LINK wayline_test_maps LABELS threads)
