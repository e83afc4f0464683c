wayline_benchmark(edit_benchmark
  SOURCES edit_benchmark.cc
  LINK wayline_formats wayline_test_server absl::flags absl::flags_parse fmt::fmt)
if(TARGET edit_benchmark)
  target_compile_definitions(edit_benchmark PRIVATE WAYLINE_BIN="${PROJECT_BINARY_DIR}/bin")
  add_dependencies(edit_benchmark wayline-server)
endif()
