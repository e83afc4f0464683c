wayline_library(wayline_algorithms
  SOURCES
    arrivals.cc
    astar.cc
    auto.cc
    endpoints.cc
    find_path.cc
    finish_path.cc
    heuristic_param.cc
    jps.cc
    landmark_search.cc
    params.cc
    registry.cc
    seekers/aco.cc
    seekers/cell_levels.cc
    seekers/expedition.cc
    seekers/last_path.cc
    seekers/obstacles.cc
    seekers/potential_field.cc
    seekers/pso.cc
    seekers/straightener.cc
    seekers/trail.cc
    seekers/virtual_obstacles.cc
    smooth.cc
    steer.cc
  PUBLIC wayline_index wayline_search
  PRIVATE absl::flat_hash_map)
