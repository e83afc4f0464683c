wayline_test(index_test
  SOURCES bucket_queue_test.cc differential_test.cc even_runs_test.cc huge_pages_test.cc
          overlay_test.cc reorder_steps_test.cc tiers_test.cc
  LINK wayline_test_differential wayline_test_maps)
wayline_test(index_builder_test SOURCES index_builder_test.cc
  LINK wayline_index wayline_test_maps LABELS threads)
