wayline_library(wayline_mesh_paths
  SOURCES
    corridor.cc
    cost_matrix.cc
    estimate.cc
    find_path.cc
    follow_ground.cc
    mixed_costs.cc
    polyanya.cc
    portal_search.cc
    route_costs.cc
    trip.cc
    validate.cc
  PUBLIC wayline_algorithms wayline_mesh
  PRIVATE absl::flat_hash_map)
