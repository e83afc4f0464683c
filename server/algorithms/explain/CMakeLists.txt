wayline_library(wayline_explain
  SOURCES
    causes.cc
    grid_region.cc
    grid_trials.cc
    mesh_trials.cc
    summary.cc
  PUBLIC wayline_algorithms wayline_mesh_paths)
