wayline_library(wayline_world
  SOURCES
    allocation_failure.cc
    cell_tiles.cc
    derived_cache.cc
    features.cc
    floors.cc
    legend.cc
    links.cc
    memory_budget.cc
    snapshot.cc
  PUBLIC absl::status absl::statusor absl::inlined_vector absl::flat_hash_map fmt::fmt
         Threads::Threads)
