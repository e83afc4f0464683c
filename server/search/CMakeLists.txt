wayline_library(wayline_search
  SOURCES cell_tree.cc goal_set.cc open_cells.cc
  PUBLIC wayline_grid absl::int128)
