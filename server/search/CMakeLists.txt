wayline_library(wayline_search
  SOURCES
    cell_tree.cc
    field_flood.cc
    flow_field.cc
    goal_set.cc
    lower_bound.cc
    open_cells.cc
    params.cc
    route.cc
    ruler.cc
    shortcuts.cc
  PUBLIC wayline_spaces absl::int128)
