wayline_library(wayline_algorithms
  SOURCES
    armies/assignment.cc
    armies/cost_matrix.cc
    armies/goal_field.cc
    paths/astar.cc
    paths/auto/arrivals.cc
    paths/auto/auto.cc
    paths/auto/bucket_astar.cc
    paths/auto/cut_off.cc
    paths/auto/few_turns.cc
    paths/auto/last_path.cc
    paths/bidirectional.cc
    paths/heuristic_param.cc
    paths/jps/jps.cc
    paths/theta_star.cc
    paths/uninformed.cc
    pipeline/endpoints.cc
    pipeline/find_path.cc
    pipeline/finish_path.cc
    pipeline/smooth.cc
    queries/flee.cc
    queries/flow_field.cc
    queries/intercept.cc
    queries/reach.cc
    queries/sight_and_validate.cc
    queries/timetable.cc
    registry.cc
  PUBLIC wayline_agents wayline_index
  PRIVATE absl::cleanup)

add_subdirectory(explain)
