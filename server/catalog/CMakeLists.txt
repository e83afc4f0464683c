find_package(spdlog CONFIG REQUIRED)

wayline_library(wayline_catalog
  SOURCES catalog.cc draft.cc edit_rules.cc history.cc loader.cc map_state.cc map_table.cc
          receipt_book.cc upkeep.cc watch.cc writer.cc
  PUBLIC wayline_index wayline_storage
  PRIVATE spdlog::spdlog)
