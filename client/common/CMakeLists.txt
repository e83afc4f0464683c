find_package(nlohmann_json CONFIG REQUIRED)

# JSON, tables and figures for people. It needs no SDK, so the studies' reports use it too.
wayline_library(wayline_output
  SOURCES
    json.cc
    output.cc
    table.cc
    text.cc
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt)

# What every client program's command line is made of.
wayline_library(wayline_client_common
  SOURCES
    command_line.cc
    connection_flags.cc
    cost_flags.cc
    explanation_text.cc
    flags.cc
    input_lines.cc
    json_reader.cc
    legend.cc
    open_map.cc
    points.cc
    positions.cc
    query_flags.cc
    query_lines.cc
    query_records.cc
  PUBLIC wayline_client wayline_formats wayline_output
  PRIVATE absl::cord absl::strings absl::synchronization absl::time fmt::fmt)
# CLI11 runs once for each process, and optimising it takes longer than that will ever save.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)
