wayline_library(wayline_squads
  SOURCES
    motion/exact_search.cc
    motion/ground.cc
    motion/group_search.cc
    motion/lazy_search.cc
    motion/passing.cc
    motion/pibt.cc
    motion/roster.cc
    motion/tick_table.cc
    plan.cc
    plans/first_plan.cc
    plans/interval_search.cc
    plans/refiner.cc
    plans/rehearsal.cc
    plans/reservations.cc
    plans/spread_routes.cc
    squad.cc
    ticks/atlas.cc
    ticks/clearing.cc
    ticks/gathering.cc
    ticks/goal_table.cc
    ticks/outlook.cc
    ticks/rescues.cc
  PUBLIC wayline_search
  PRIVATE wayline_algorithms)
