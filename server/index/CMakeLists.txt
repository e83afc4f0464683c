wayline_library(wayline_index
  SOURCES
    build_budget.cc
    corner_labels/block_labels.cc
    corner_labels/corner_graph.cc
    corner_labels/hub_labels.cc
    corner_labels/labelling.cc
    index_builder.cc
    indexes.cc
    jump_table/jump_table.cc
    landmarks.cc
    large_vector.cc
  PUBLIC wayline_search)
