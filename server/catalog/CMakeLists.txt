find_package(spdlog CONFIG REQUIRED)

wayline_library(wayline_catalog
  SOURCES
    backup.cc
    catalog.cc
    edit_rules.cc
    grid/draft.cc
    grid/grid_base.cc
    grid/grid_body.cc
    grid/grid_records.cc
    history.cc
    loader.cc
    map_kinds.cc
    map_state.cc
    map_table.cc
    receipt_book.cc
    upkeep.cc
    watch.cc
    writer.cc
  PUBLIC wayline_index wayline_storage
  PRIVATE spdlog::spdlog)
