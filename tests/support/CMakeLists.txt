wayline_library(wayline_test_maps SOURCES ascii_map.cc geometry.cc oracle.cc PUBLIC wayline_spaces)
wayline_library(wayline_test_process SOURCES child_process.cc)
wayline_library(wayline_test_server SOURCES server_process.cc
  PUBLIC wayline_client wayline_test_process)
wayline_library(wayline_test_generated_maps SOURCES generated_map.cc
  PUBLIC wayline_formats wayline_spaces)
wayline_library(wayline_test_postgres SOURCES postgres_cluster.cc
  PUBLIC wayline_test_process fmt::fmt)
wayline_library(wayline_test_catalog SOURCES test_catalog.cc
  PUBLIC wayline_catalog wayline_test_maps wayline_test_postgres)

find_package(spdlog CONFIG REQUIRED)
# Objects, since a linker would take nothing from an archive that nobody calls.
add_library(wayline_test_early_logger OBJECT early_logger.cc)
target_link_libraries(wayline_test_early_logger PUBLIC spdlog::spdlog)
