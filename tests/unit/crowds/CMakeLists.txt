wayline_library(wayline_test_crowds SOURCES game.cc scenes.cc
  PUBLIC wayline_crowds wayline_test_maps)
wayline_test(crowds_test SOURCES bad_units_test.cc mesh_crowd_test.cc moving_test.cc
  LINK wayline_test_crowds wayline_mesh_paths)
