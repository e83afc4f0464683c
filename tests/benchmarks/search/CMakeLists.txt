find_package(Boost CONFIG REQUIRED)
set(shared_links
  wayline_test_generated_maps wayline_search absl::flags absl::flags_parse Boost::headers)
wayline_benchmark(search_benchmark
  SOURCES boost_astar.cc search_benchmark.cc workload.cc
  LINK wayline_algorithms ${shared_links})
wayline_benchmark(server_benchmark
  SOURCES boost_astar.cc server_benchmark.cc workload.cc
  LINK wayline_test_server ${shared_links})
if(TARGET server_benchmark)
  target_compile_definitions(server_benchmark PRIVATE WAYLINE_BIN="${PROJECT_BINARY_DIR}/bin")
  add_dependencies(server_benchmark wayline-server)
endif()
# The yardstick gets every advantage. Wayline is built as it ships.
set_source_files_properties(boost_astar.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
