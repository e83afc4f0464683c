# What find_package(wayline) reads. Link wayline::client.
include(${CMAKE_CURRENT_LIST_DIR}/sdk-dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/wayline-targets.cmake)
