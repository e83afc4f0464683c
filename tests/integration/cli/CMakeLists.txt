find_package(nlohmann_json CONFIG REQUIRED)
wayline_test(cli_integration_test
  SOURCES
    cli_test.cc
    meshes_test.cc
    units_test.cc
    worlds_test.cc
  LINK wayline_test_server nlohmann_json::nlohmann_json NEEDS wayline wayline-server)
