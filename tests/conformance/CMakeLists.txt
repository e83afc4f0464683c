wayline_test(conformance_test
  SOURCES known_faults_test.cc limits_test.cc properties_test.cc
  LINK wayline_algorithms wayline_test_maps)
