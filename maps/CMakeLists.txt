find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

wayline_library(wayline_formats
  SOURCES
    formats/files.cc
    formats/floors.cc
    formats/folder.cc
    formats/grid_map.cc
    formats/image/image_map.cc
    formats/image/netpbm.cc
    formats/image/palette.cc
    formats/image/png.cc
    formats/image/ros.cc
    formats/json/json.cc
    formats/json/json_map.cc
    formats/ldtk/ldtk.cc
    formats/legend.cc
    formats/read.cc
    formats/scenario.cc
    formats/source.cc
    formats/text.cc
    formats/text/csv.cc
    formats/text/number_grid.cc
    formats/text/symbol_grid.cc
    formats/tiled/objects.cc
    formats/tiled/shapes.cc
    formats/tiled/tile_data.cc
    formats/tiled/tiled.cc
    formats/tiled/tilesets.cc
    formats/tiled/tmx.cc
    formats/topology.cc
    formats/write.cc
    generate/generate.cc
    render/picture.cc
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings fmt::fmt nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml yaml-cpp
          ZLIB::ZLIB zstd::libzstd_shared)

install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline)
