wayline_benchmark(queries_benchmark
  SOURCES queries_benchmark.cc
  LINK wayline_algorithms wayline_test_generated_maps)
