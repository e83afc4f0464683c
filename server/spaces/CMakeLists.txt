wayline_library(wayline_spaces
  SOURCES
    map_view.cc
    passability.cc
    regions.cc
    square/sight.cc
  PUBLIC wayline_world)
