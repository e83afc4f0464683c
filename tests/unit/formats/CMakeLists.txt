wayline_test(formats_test
  SOURCES
    arrays_test.cc
    editors_test.cc
    files_test.cc
    floors_test.cc
    generate_test.cc
    images_test.cc
    mesh_models_test.cc
    mesh_tiles_test.cc
    mesh_write_test.cc
    symbol_grid_test.cc
    tiled_cases_test.cc
    tiled_geometry_test.cc
    tiled_test.cc
    write_test.cc
  LINK wayline_formats fmt::fmt)
