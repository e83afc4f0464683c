wayline_test(bench_test SOURCES bench_test.cc LINK wayline_load)
