find_package(nlohmann_json CONFIG REQUIRED)

wayline_test(study_commands_test
  SOURCES study_commands_test.cc live_test.cc
  LINK wayline_studies wayline_test_server nlohmann_json::nlohmann_json
  NEEDS wayline wayline-server)
