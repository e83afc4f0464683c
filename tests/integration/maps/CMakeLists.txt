wayline_test(map_service_test
  SOURCES
    map_service_test.cc
    worlds_test.cc
  LINK wayline_grpc wayline_test_server
  NEEDS wayline-server)
