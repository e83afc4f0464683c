wayline_library(wayline_spaces
  SOURCES
    hex/footprint.cc
    hex/sight.cc
    hops.cc
    lattice.cc
    lines.cc
    map_view.cc
    passability.cc
    reachability.cc
    regions.cc
    square/sight.cc
  PUBLIC wayline_world)
