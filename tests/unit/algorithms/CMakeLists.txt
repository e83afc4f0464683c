wayline_test(algorithms_test
  SOURCES added_costs_test.cc armies_test.cc field_flood_test.cc intercept_test.cc
          links_test.cc options_test.cc queries_test.cc search_test.cc
  LINK wayline_algorithms wayline_test_maps)
