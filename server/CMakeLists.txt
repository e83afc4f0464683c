find_package(spdlog CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(tomlplusplus REQUIRED IMPORTED_TARGET tomlplusplus)
find_library(CIVETWEB civetweb REQUIRED)

wayline_program(wayline-server
  SOURCES
    backup_command.cc
    http_endpoint.cc
    import_maps.cc
    logging.cc
    main.cc
    server.cc
    settings.cc
    settings_file.cc
  LINK wayline_rpc wayline_formats ${CIVETWEB} CLI11::CLI11 nlohmann_json::nlohmann_json
       PkgConfig::tomlplusplus prometheus-cpp::core spdlog::spdlog)
# Flags are read once, and optimising CLI11 is slow.
set_source_files_properties(settings.cc PROPERTIES COMPILE_OPTIONS -O0)
