wayline_library(wayline_index
  SOURCES block_labels.cc build_budget.cc corner_graph.cc hub_labels.cc index_builder.cc indexes.cc jump_table.cc
          labelling.cc landmarks.cc large_vector.cc
  PUBLIC wayline_grid)
