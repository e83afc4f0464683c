# The kinds of target. Includes are written from the project's root.

# wayline_library(NAME SOURCES file... [PUBLIC target...] [PRIVATE target...])
function(wayline_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(${name} STATIC ${arg_SOURCES})
  target_compile_features(${name} PUBLIC cxx_std_20)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# A file that needs more than the first x86-64 processors had. Its code is chosen at run time.
function(wayline_avx2_source source)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -mavx2)
  endif()
endfunction()

# wayline_program(NAME SOURCES file... [LINK target...] [COMPONENT package]):
# installed, and told WAYLINE_VERSION.
function(wayline_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "COMPONENT" "SOURCES;LINK")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_definitions(${name} PRIVATE WAYLINE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  if(NOT arg_COMPONENT)
    set(arg_COMPONENT runtime)
  endif()
  install(TARGETS ${name} COMPONENT ${arg_COMPONENT})
  if(NOT TARGET programs)
    add_custom_target(programs)
  endif()
  add_dependencies(programs ${name})
endfunction()

# wayline_test(NAME SOURCES file... [LINK target...] [NEEDS program...] [LABELS label...])
# One GoogleTest program. It finds the checkout in the environment variable WAYLINE_SOURCE_DIR
# and the programs in WAYLINE_BIN. The label `threads` also runs it under ThreadSanitizer.
function(wayline_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK;NEEDS;LABELS")
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK} GTest::gmock_main)
  target_compile_options(${name} PRIVATE -O0)  # Optimising test bodies costs more than it saves.
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test-bin)
  set_property(GLOBAL APPEND PROPERTY WAYLINE_TEST_PROGRAMS ${name})
  if(arg_NEEDS)
    add_dependencies(${name} ${arg_NEEDS})
  endif()
  if("threads" IN_LIST arg_LABELS)
    add_dependencies(thread_tests ${name})
    target_link_libraries(${name} PRIVATE wayline_test_early_logger)
  endif()
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 900 ENVIRONMENT
    "WAYLINE_SOURCE_DIR=${PROJECT_SOURCE_DIR};WAYLINE_BIN=${PROJECT_BINARY_DIR}/bin")
endfunction()

# wayline_benchmark(NAME SOURCES file... [LINK target...]): built with the tests, run by hand.
function(wayline_benchmark name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  if(WAYLINE_SANITIZE)
    return()
  endif()
  add_executable(${name} ${arg_SOURCES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${arg_LINK})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
endfunction()
