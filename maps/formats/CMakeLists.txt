find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

wayline_library(wayline_formats
  SOURCES files.cc folder.cc generate.cc json.cc json_map.cc legend.cc picture.cc png.cc read.cc
          scenario.cc source.cc symbol_grid.cc text.cc write.cc
  PUBLIC absl::status absl::statusor
  PRIVATE absl::strings fmt::fmt nlohmann_json::nlohmann_json PNG::PNG pugixml::pugixml yaml-cpp
          ZLIB::ZLIB zstd::libzstd_shared)
