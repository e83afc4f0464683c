wayline_library(wayline_agents
  SOURCES
    steering/blockers.cc
    steering/obstacles.cc
    steering/potential_field.cc
    steering/steer.cc
    steering/virtual_obstacles.cc
    swarms/aco.cc
    swarms/cell_levels.cc
    swarms/expedition.cc
    swarms/pso.cc
    swarms/straightener.cc
    swarms/trail.cc
  PUBLIC wayline_search
  PRIVATE absl::cleanup)
