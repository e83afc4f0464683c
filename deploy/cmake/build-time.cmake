# What keeps the build short. Read once every target exists, and only in Wayline's own build.

# The searches. Compiled file by file, so that what is inlined in one does not depend on the others.
set(search_targets wayline_spaces wayline_index wayline_agents wayline_algorithms)
# Under a sanitizer only these are optimised: the tests spend their time in them.
set(busy_targets ${search_targets} wayline_world wayline_search wayline_test_maps)
# No query or edit spends time in these, and -O1 compiles them a fifth sooner.
set(cool_targets wayline wayline-server wayline_report wayline_statechart wayline_studies
                 wayline-viewer wayline_viewer_app wayline_viewer_tools sdk_driver)

set(common_headers
  <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <functional> <map> <memory>
  <mutex> <optional> <span> <string> <thread> <unordered_map> <variant> <vector>
  <absl/container/flat_hash_map.h> <absl/container/inlined_vector.h> <absl/status/statusor.h>)
set(test_headers ${common_headers} <filesystem> <fstream> <future> <random> <gmock/gmock.h>)

# Sets `out` to the libraries and programs of `folder` and the folders below it.
function(wayline_compiled_targets folder out)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  set(compiled "")
  foreach(target ${targets})
    get_target_property(type ${target} TYPE)
    if(type MATCHES "STATIC_LIBRARY|EXECUTABLE")
      list(APPEND compiled ${target})
    endif()
  endforeach()
  get_directory_property(folders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(below ${folders})
    wayline_compiled_targets(${below} more)
    list(APPEND compiled ${more})
  endforeach()
  set(${out} ${compiled} PARENT_SCOPE)
endfunction()

# A target that only precompiles headers, for others to reuse.
function(wayline_precompiled_headers name)
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/${name}.cc)
  target_precompile_headers(${name} PRIVATE ${ARGN})
  target_compile_options(${name} PRIVATE -pthread)
  target_link_libraries(${name} PRIVATE absl::statusor)
endfunction()

# A precompiled header serves only code that is compiled with the options that it was made with.
function(wayline_reuse_headers target holder)
  get_target_property(position_independent ${target} POSITION_INDEPENDENT_CODE)
  if(position_independent)
    return()
  endif()
  target_precompile_headers(${target} REUSE_FROM ${holder})
  target_compile_options(${target} PRIVATE -pthread)  # gRPC gives it to some, so all need it.
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${folder})
    get_source_file_property(own_options ${source} TARGET_DIRECTORY ${target} COMPILE_OPTIONS)
    if(own_options)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
                                  PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endfunction()

if(NOT WAYLINE_SANITIZE)
  set_target_properties(${search_targets} PROPERTIES UNITY_BUILD OFF)
endif()

# In these units g++ 12 merges the destructors of two InlinedVectors, and then faults their sizes.
foreach(target wayline_squads wayline_mesh_paths)
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds>")
endforeach()

# The rest is tuned for the builds that CI makes: g++'s release, and those with a sanitizer.
if(NOT WAYLINE_SANITIZE AND
   NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_BUILD_TYPE STREQUAL "Release"))
  return()
endif()

wayline_compiled_targets(${PROJECT_SOURCE_DIR} targets)
get_property(test_programs GLOBAL PROPERTY WAYLINE_TEST_PROGRAMS)
wayline_precompiled_headers(common_pch ${common_headers})
if(WAYLINE_SANITIZE)
  target_compile_options(common_pch PRIVATE -O0)
endif()
if(test_programs)
  find_package(GTest CONFIG REQUIRED)
  wayline_precompiled_headers(test_pch ${test_headers})
  target_compile_options(test_pch PRIVATE -O0)
  target_link_libraries(test_pch PRIVATE GTest::gmock)
endif()

foreach(target ${targets})
  if(target IN_LIST test_programs)
    wayline_reuse_headers(${target} test_pch)
  elseif(NOT WAYLINE_SANITIZE)
    wayline_reuse_headers(${target} common_pch)
    if(target IN_LIST cool_targets)
      target_compile_options(${target} PRIVATE -O1)
    endif()
  elseif(NOT target IN_LIST busy_targets)
    wayline_reuse_headers(${target} common_pch)
    target_compile_options(${target} PRIVATE -O0)
  endif()
endforeach()
