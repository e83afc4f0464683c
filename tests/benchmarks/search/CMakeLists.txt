find_package(Boost CONFIG REQUIRED)
wayline_benchmark(search_benchmark
  SOURCES boost_astar.cc search_benchmark.cc
  LINK wayline_algorithms wayline_test_generated_maps absl::flags absl::flags_parse Boost::headers)
# The yardstick gets every advantage. Wayline is built as it ships.
set_source_files_properties(boost_astar.cc PROPERTIES COMPILE_OPTIONS "-O3;-march=native")
