wayline_benchmark(squads_benchmark
  SOURCES squads_benchmark.cc
  LINK wayline_squads wayline_algorithms wayline_test_generated_maps absl::flags absl::flags_parse)
