find_package(SQLite3 REQUIRED)

wayline_test(failing_disk_test
  SOURCES failing_disk.cc failing_disk_test.cc
  LINK wayline_test_catalog SQLite::SQLite3)
wayline_test(kill_test
  SOURCES kill_test.cc
  LINK wayline_test_postgres wayline_test_server
  NEEDS wayline-server)
