find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED GLOBAL)

wayline_library(wayline_runtime
  SOURCES
    batch_deadline.cc
    batch_job.cc
    batch_runner.cc
    engine.cc
    grid_obstacles.cc
    group_pinner.cc
    mesh_group.cc
    metrics.cc
    pinned_group.cc
    placing.cc
    process_memory.cc
    query_memory.cc
    reply_buffer.cc
    scheduler.cc
    seeker_table.cc
    seeker_turns.cc
    tokens.cc
    unit_queries.cc
  PUBLIC wayline_algorithms wayline_catalog wayline_crowds wayline_explain wayline_index
         wayline_mesh_paths wayline_squads
  PRIVATE absl::strings OpenSSL::Crypto prometheus-cpp::core)
