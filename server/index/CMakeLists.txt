wayline_library(wayline_index
  SOURCES build_budget.cc index_builder.cc indexes.cc jump_table.cc
  PUBLIC wayline_grid)
