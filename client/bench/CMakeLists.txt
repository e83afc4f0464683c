wayline_library(wayline_load
  SOURCES benchmark.cc editors.cc histogram.cc load.cc measurement.cc options.cc ramp.cc region.cc
          report.cc standing_room.cc workload.cc
  PUBLIC wayline_client_common wayline_formats wayline_report
  PRIVATE absl::time fmt::fmt Threads::Threads)

wayline_program(wayline-bench SOURCES main.cc LINK wayline_load absl::strings)
