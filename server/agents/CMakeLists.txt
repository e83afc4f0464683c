wayline_library(wayline_agents
  SOURCES
    pursuit/lead.cc
    steering/blockers.cc
    steering/obstacles.cc
    steering/potential_field.cc
    steering/steer.cc
    steering/virtual_obstacles.cc
    swarms/aco.cc
    swarms/cell_levels.cc
    swarms/colony.cc
    swarms/expedition.cc
    swarms/lines.cc
    swarms/pso.cc
    swarms/splicer.cc
    swarms/straightener.cc
    swarms/trail.cc
  PUBLIC wayline_search
  PRIVATE absl::cleanup)
