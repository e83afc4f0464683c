wayline_library(wayline_mesh
  SOURCES
    geometry.cc
  PUBLIC wayline_spaces)
