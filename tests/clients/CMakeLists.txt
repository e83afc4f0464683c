# The C++ SDK's driver for run.py, which .ci/clients runs.
if(WAYLINE_SANITIZE)
  return()
endif()
find_package(nlohmann_json CONFIG REQUIRED)
add_executable(sdk_driver driver.cc)
target_include_directories(sdk_driver PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sdk_driver PRIVATE wayline::client nlohmann_json::nlohmann_json)
set_target_properties(sdk_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
