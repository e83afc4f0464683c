wayline_test(storage_test
  SOURCES records_test.cc store_test.cc
  LINK wayline_test_catalog
  LABELS threads)
