wayline_library(wayline_squads
  SOURCES
    motion/exact_search.cc
    motion/ground.cc
    motion/group_search.cc
    motion/lazy_search.cc
    motion/passing.cc
    motion/pibt.cc
    motion/roster.cc
    plan.cc
    plans/first_plan.cc
    plans/interval_search.cc
    plans/refiner.cc
    plans/reservations.cc
    plans/spread_routes.cc
    plans/tick_table.cc
    squad.cc
    ticks/atlas.cc
    ticks/gathering.cc
    ticks/goal_table.cc
    ticks/rescues.cc
  PUBLIC wayline_search
  PRIVATE wayline_algorithms)
