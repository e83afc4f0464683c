wayline_test(runtime_test
  SOURCES
    engine_test.cc
    memory_budget_test.cc
    process_memory_test.cc
    scheduler_test.cc
    seeker_table_test.cc
    tokens_test.cc
  LINK wayline_runtime wayline_test_maps
  LABELS threads)
