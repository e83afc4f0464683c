wayline_benchmark(armies_benchmark
  SOURCES armies_benchmark.cc
  LINK wayline_algorithms wayline_test_generated_maps)
