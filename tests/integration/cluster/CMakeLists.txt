wayline_test(cluster_test
  SOURCES
    cluster_test.cc
    database_test.cc
    proxy_test.cc
  LINK wayline_test_server wayline_test_postgres absl::strings fmt::fmt
  NEEDS wayline-server wayline)
