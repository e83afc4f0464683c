wayline_library(wayline_spaces
  SOURCES
    costs/extra_costs.cc
    costs/footprint_costs.cc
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
