wayline_library(wayline_explain
  SOURCES
    causes.cc
    grid_region.cc
    grid_trials.cc
    mesh_trials.cc
    summary.cc
  PUBLIC wayline_algorithms wayline_mesh_paths)
# Hexes and meshes each have a type named Footprint.
set_source_files_properties(grid_region.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
