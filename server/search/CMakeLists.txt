wayline_library(wayline_search
  SOURCES
    cell_tree.cc
    field/field_flood.cc
    field/flow_field.cc
    field/sweep_avx2.cc
    field/sweep_portable.cc
    goal_set.cc
    lower_bound.cc
    open_cells.cc
    params.cc
    route.cc
    ruler.cc
    shortcuts.cc
    vectors/choice.cc
  PUBLIC wayline_spaces absl::int128)
wayline_avx2_source(field/sweep_avx2.cc)
