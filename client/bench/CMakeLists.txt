wayline_library(wayline_load
  SOURCES benchmark.cc callers.cc cast.cc histogram.cc load.cc measurement.cc mesh_region.cc
          options.cc query_mix.cc ramp.cc region.cc replay.cc report.cc server_cpu.cc
          standing_room.cc teams.cc workload.cc
  PUBLIC wayline_client_common wayline_formats wayline_report
  PRIVATE absl::time fmt::fmt Threads::Threads)

wayline_program(wayline-bench SOURCES main.cc LINK wayline_load absl::strings)
