find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

wayline_library(wayline_formats
  SOURCES csv.cc files.cc folder.cc generate.cc image_map.cc json.cc json_map.cc ldtk.cc legend.cc
          netpbm.cc number_grid.cc picture.cc png.cc read.cc ros.cc scenario.cc shapes.cc source.cc
          symbol_grid.cc text.cc tile_data.cc tiled.cc tiled_objects.cc tilesets.cc tmx.cc write.cc
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings fmt::fmt nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml yaml-cpp
          ZLIB::ZLIB zstd::libzstd_shared)
