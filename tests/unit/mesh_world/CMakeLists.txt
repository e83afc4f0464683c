wayline_test(mesh_world_test
  SOURCES
    cutting_test.cc
    joining_test.cc
    queries_test.cc
    soundness.cc
  LINK wayline_mesh)
