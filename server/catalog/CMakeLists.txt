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
    mesh/mesh_base.cc
    mesh/mesh_body.cc
    mesh/mesh_draft.cc
    mesh/mesh_records.cc
    receipt_book.cc
    upkeep.cc
    watch.cc
    writer.cc
  PUBLIC wayline_index wayline_mesh wayline_storage
  PRIVATE spdlog::spdlog)
