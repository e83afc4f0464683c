wayline_test(cluster_test
  SOURCES cluster_test.cc
  LINK wayline_test_server wayline_test_postgres fmt::fmt
  NEEDS wayline-server wayline)
