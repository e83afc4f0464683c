# The fuzzers are a project of their own, which .ci/fuzz builds with clang and without gRPC. In the
# main build they are only compiled, so that they are linted and keep up with the libraries.
cmake_minimum_required(VERSION 3.25)
set(standalone OFF)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(standalone ON)
  project(wayline_fuzz LANGUAGES C CXX)
  cmake_path(SET PROJECT_SOURCE_DIR NORMALIZE ${CMAKE_SOURCE_DIR}/../..)
  set(WAYLINE_SANITIZE address,undefined,float-cast-overflow,fuzzer-no-link)
  include(${PROJECT_SOURCE_DIR}/deploy/cmake/toolchain.cmake)
  include(${PROJECT_SOURCE_DIR}/deploy/cmake/targets.cmake)
  include(GNUInstallDirs)
  find_package(absl CONFIG REQUIRED)
  find_package(fmt CONFIG REQUIRED)
  add_subdirectory(${PROJECT_SOURCE_DIR}/maps maps)
  add_subdirectory(${PROJECT_SOURCE_DIR}/client/studies/statechart statechart)
endif()

find_package(nlohmann_json CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
wayline_library(fuzz_targets
  SOURCES map_targets.cc mesh_targets.cc scxml_target.cc
  PRIVATE wayline_formats wayline_statechart nlohmann_json::nlohmann_json ZLIB::ZLIB)

if(standalone)
  # Each has its seeds in the folder of its name under tests/fixtures/formats.
  foreach(name csv gltf json_array ldtk mesh_json moving_ai netpbm obj png ros scxml text tile_set
               tiled_json tmx trips wayline_json)
    add_executable(fuzz_${name} entry.cc)
    target_compile_definitions(fuzz_${name} PRIVATE FUZZ_TARGET="${name}")
    target_link_libraries(fuzz_${name} PRIVATE fuzz_targets)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
