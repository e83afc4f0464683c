wayline_test(seeker_studies_test
  SOURCES seeker_studies_test.cc
  LINK wayline_studies wayline_test_server
  NEEDS wayline wayline-server)
