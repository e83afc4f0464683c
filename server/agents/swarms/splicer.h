#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "server/search/workspace.h"
#include "server/spaces/packed_cell.h"
#include "server/spaces/space.h"

namespace wayline::server {

// Makes the best of two tours from one start, which list every cell. Holds a worker's scratch.
class Splicer {
 public:
  // Between each two cells where they meet, gives `best` the stretch of `other` if that is cheaper.
  // Past the last, it does so only if `other` arrives too.
  void Splice(const Space& space, std::span<const Cell> other, bool other_arrives,
              std::vector<Cell>& best);

  std::size_t bytes() const {
    return index_in_best_.capacity() * sizeof(Indexes::value_type) + BytesOf(spliced_);
  }

 private:
  using Indexes = absl::flat_hash_map<PackedCell, std::size_t>;

  Indexes index_in_best_;
  std::vector<Cell> spliced_;
};

}  // namespace wayline::server
