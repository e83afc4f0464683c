wayline_library(wayline_search
  SOURCES
    cell_tree.cc
    flow_field.cc
    goal_set.cc
    open_cells.cc
    params.cc
  PUBLIC wayline_spaces absl::int128)
