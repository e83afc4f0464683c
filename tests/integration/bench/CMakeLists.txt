find_package(nlohmann_json CONFIG REQUIRED)
wayline_test(bench_integration_test SOURCES bench_test.cc
             LINK wayline_test_server nlohmann_json::nlohmann_json
             NEEDS wayline-bench wayline-server)
