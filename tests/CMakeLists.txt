find_package(GTest CONFIG REQUIRED)
add_custom_target(thread_tests)

# Every folder under tests/ with a CMakeLists.txt is a suite.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt */*/CMakeLists.txt)
list(FILTER suites EXCLUDE REGEX "/fixtures/")
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
