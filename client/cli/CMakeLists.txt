# What every client program's command line is made of.
wayline_library(wayline_flags
  SOURCES command_line.cc connection_flags.cc flags.cc output.cc positions.cc query_flags.cc
  PUBLIC wayline_client
  PRIVATE wayline_report absl::cord absl::strings absl::synchronization absl::time fmt::fmt)
# CLI11 runs once for each process, and optimising it takes longer than that will ever save.
set_source_files_properties(command_line.cc PROPERTIES COMPILE_OPTIONS -O0)

wayline_program(wayline
  SOURCES
    field_command.cc
    grid_maps.cc
    input_lines.cc
    main.cc
    map_commands.cc
    map_edit_command.cc
    map_file_commands.cc
    path_commands.cc
    query_commands.cc
    query_runner.cc
    record_commands.cc
    result_text.cc
    seeker_commands.cc
    steer_command.cc
    server_commands.cc
    study.cc
    study_arcade.cc
    study_chase.cc
    study_compare.cc
    study_steer.cc
    study_tour.cc
  LINK wayline_flags wayline_formats wayline_report wayline_studies absl::strings fmt::fmt)
