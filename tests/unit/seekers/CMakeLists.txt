wayline_test(seekers_test
  SOURCES aco_test.cc hunting_test.cc last_path_test.cc pso_test.cc steer_test.cc walking_test.cc
  LINK wayline_algorithms wayline_test_maps)
