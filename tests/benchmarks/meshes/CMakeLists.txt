find_library(DETOUR Detour REQUIRED)
wayline_benchmark(meshes_benchmark
  SOURCES detour_peer.cc meshes_benchmark.cc
  LINK wayline_mesh_paths wayline_formats ${DETOUR})
