#include "viewer/model/map_copy.h"

namespace wayline::viewer {

absl::Status MapCopy::Apply(const v1::WatchMapResponse& update) {
  // Nobody takes the changes of a map that is not on show.
  constexpr std::size_t kMaxChanges = 4096;
  if (absl::Status status = data_.Apply(update); !status.ok()) return status;
  for (const v1::Patch& patch : update.patches()) changes_.push_back(ToRect(patch.rect()));
  if (changes_.size() > kMaxChanges) {
    changes_.clear();
    revision_ = NewRevision();
  }
  return absl::OkStatus();
}

}  // namespace wayline::viewer
