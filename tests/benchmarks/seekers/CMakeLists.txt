wayline_benchmark(seekers_benchmark
  SOURCES seekers_benchmark.cc
  LINK wayline_studies wayline_test_server absl::flags absl::flags_parse fmt::fmt)
if(TARGET seekers_benchmark)
  add_dependencies(seekers_benchmark wayline wayline-server)
  target_compile_definitions(seekers_benchmark PRIVATE WAYLINE_BIN="${PROJECT_BINARY_DIR}/bin")
endif()
