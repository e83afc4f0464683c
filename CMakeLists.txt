cmake_minimum_required(VERSION 3.25)
project(wayline VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "Pathfinding service for game servers")

# Pulled in by another project, only the SDK is built.
option(WAYLINE_PROGRAMS "Build the server and the command-line tools" ${PROJECT_IS_TOP_LEVEL})
option(WAYLINE_VIEWER "Build wayline-viewer, which needs Dear ImGui and GLFW" ${WAYLINE_PROGRAMS})
option(WAYLINE_INSTALL "Install the SDK and the proto files" ${PROJECT_IS_TOP_LEVEL})
option(WAYLINE_TESTS "Build the tests and benchmarks" OFF)
option(WAYLINE_WERROR "Treat compiler warnings as errors" OFF)
set(WAYLINE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize")

include(deploy/cmake/toolchain.cmake)
include(deploy/cmake/targets.cmake)
include(deploy/cmake/sdk-dependencies.cmake)

add_subdirectory(proto)
add_subdirectory(client/sdk)

if(WAYLINE_PROGRAMS)
  find_package(fmt CONFIG REQUIRED)
  foreach(folder maps server/world server/spaces server/spaces/mesh server/search server/index
                 server/agents server/agents/squads server/agents/crowds server/algorithms
                 server/algorithms/mesh server/storage server/catalog server/runtime server/rpc server
                 client/common client/studies client/cli client/bench viewer deploy)
    add_subdirectory(${folder})
  endforeach()
endif()

if(WAYLINE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL AND WAYLINE_PROGRAMS)
  include(deploy/cmake/build-time.cmake)
endif()
