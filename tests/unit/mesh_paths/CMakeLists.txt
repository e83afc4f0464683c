wayline_test(mesh_paths_test
  SOURCES level.cc mesh_index_test.cc options_test.cc oracle.cc random_level.cc shortest_test.cc
  LINK wayline_mesh_paths)
