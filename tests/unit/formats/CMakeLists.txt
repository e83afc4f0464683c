wayline_test(formats_test
  SOURCES arrays_test.cc editors_test.cc files_test.cc generate_test.cc images_test.cc
          symbol_grid_test.cc tiled_test.cc write_test.cc
  LINK wayline_formats fmt::fmt)
# The files are small beside GoogleTest's headers, so they are compiled as one.
set_target_properties(formats_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
