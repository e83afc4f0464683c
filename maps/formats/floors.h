#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "maps/formats/read.h"

namespace wayline::maps {

struct Storey {
  std::string name;  // Of its file or level, for messages.
  ImportedMap imported;
};

// Makes one map of valid maps of one size and topology, the first at floor 0. It has the first
// one's placement. Legends are merged: a symbol that means something else on an earlier floor is
// changed, as is a link's or obstacle's name that is taken, and the rule says so.
absl::StatusOr<ImportedMap> StackFloors(std::vector<Storey> storeys);

}  // namespace wayline::maps
