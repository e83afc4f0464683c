wayline_library(wayline_algorithms
  SOURCES
    astar.cc
    endpoints.cc
    find_path.cc
    finish_path.cc
    heuristic_param.cc
    params.cc
    registry.cc
    smooth.cc
  PUBLIC wayline_search)
