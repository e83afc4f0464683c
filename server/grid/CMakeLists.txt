wayline_library(wayline_grid
  SOURCES cell_tiles.cc derived_cache.cc legend.cc map_view.cc passability.cc regions.cc
          sight.cc snapshot.cc
  PUBLIC absl::status absl::statusor absl::inlined_vector absl::flat_hash_map fmt::fmt Threads::Threads)
