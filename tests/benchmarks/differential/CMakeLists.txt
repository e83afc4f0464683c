wayline_library(wayline_test_differential SOURCES differential.cc random_world.cc reference.cc
  PUBLIC wayline_algorithms wayline_test_generated_maps)
wayline_benchmark(differential SOURCES main.cc
  LINK wayline_test_differential absl::flags absl::flags_parse)
