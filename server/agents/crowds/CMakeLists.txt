wayline_library(wayline_crowds
  SOURCES
    avoidance.cc
    crowd.cc
    disc_grid.cc
    grid_ground.cc
    grid_shape.cc
    grid_ways.cc
    half_planes.cc
    itinerary.cc
    mesh_crowd.cc
    mesh_ground.cc
    navigator.cc
    progress.cc
    surroundings.cc
    tick.cc
    way_round.cc
  PUBLIC wayline_algorithms
  PRIVATE wayline_mesh_paths absl::cleanup)
