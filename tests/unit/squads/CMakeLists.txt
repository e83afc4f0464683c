wayline_test(squads_test
  SOURCES plan_test.cc properties_test.cc referee.cc squad_test.cc
  LINK wayline_squads wayline_test_maps)
