find_package(nlohmann_json CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(TinyGLTF CONFIG REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)
# These two have no CMake package that works; the second must be the build that reads doubles.
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(TINYOBJ_LIBRARY tinyobjloader_double REQUIRED)

wayline_library(wayline_formats
  SOURCES
    formats/color.cc
    formats/files.cc
    formats/floors.cc
    formats/folder.cc
    formats/geometry.cc
    formats/grid_map.cc
    formats/image/image_map.cc
    formats/image/netpbm.cc
    formats/image/palette.cc
    formats/image/png.cc
    formats/image/ros.cc
    formats/json/json.cc
    formats/json/json_map.cc
    formats/json/read_wayline_json.cc
    formats/json/write_wayline_json.cc
    formats/lattice.cc
    formats/ldtk/entities.cc
    formats/ldtk/ldtk.cc
    formats/ldtk/levels.cc
    formats/legend.cc
    formats/link_fields.cc
    formats/mesh/bake.cc
    formats/mesh/bake_tile.cc
    formats/mesh/convex.cc
    formats/mesh/gltf.cc
    formats/mesh/gltf_document.cc
    formats/mesh/mesh_draft.cc
    formats/mesh/mesh_json.cc
    formats/mesh/nav_mesh.cc
    formats/mesh/obj.cc
    formats/mesh/off_mesh.cc
    formats/mesh/read_mesh.cc
    formats/mesh/tile_set.cc
    formats/mesh/write_mesh.cc
    formats/read.cc
    formats/remarks.cc
    formats/scenario.cc
    formats/source.cc
    formats/text.cc
    formats/text/csv.cc
    formats/text/csv_fields.cc
    formats/text/csv_table.cc
    formats/text/number_grid.cc
    formats/text/symbol_grid.cc
    formats/tiled/coverage.cc
    formats/tiled/layer_painter.cc
    formats/tiled/layers.cc
    formats/tiled/links.cc
    formats/tiled/objects.cc
    formats/tiled/project.cc
    formats/tiled/projection.cc
    formats/tiled/shapes.cc
    formats/tiled/terrains.cc
    formats/tiled/tile_data.cc
    formats/tiled/tiled.cc
    formats/tiled/tilesets.cc
    formats/tiled/tmx.cc
    formats/tiled/traits.cc
    formats/topology.cc
    formats/unique_names.cc
    formats/write.cc
    generate/generate.cc
    generate/indoor.cc
    generate/outdoor.cc
    render/canvas.cc
    render/mesh_picture.cc
    render/panels.cc
    render/picture.cc
  PUBLIC absl::status absl::statusor
  PRIVATE absl::flat_hash_map absl::strings fmt::fmt nlohmann_json::nlohmann_json PNG::PNG
          pugixml::pugixml TinyGLTF::TinyGLTF yaml-cpp ZLIB::ZLIB zstd::libzstd_shared
          ${RECAST_LIBRARY} ${TINYOBJ_LIBRARY})
target_compile_definitions(wayline_formats PRIVATE TINYOBJLOADER_USE_DOUBLE)

install(DIRECTORY samples DESTINATION ${CMAKE_INSTALL_DATADIR}/wayline)
