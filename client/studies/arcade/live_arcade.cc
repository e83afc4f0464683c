#include "client/studies/arcade/live_arcade.h"

#include <algorithm>
#include <utility>

namespace wayline::studies {

absl::Status LiveArcade::Advance(GameTime elapsed) {
  constexpr GameTime kMostOwed = 5 * kArcadeTick;
  owed_ = std::min(owed_ + elapsed, kMostOwed);
  while (status_.ok()) {
    if (pending_) {
      if (!pending_->Ready()) break;
      status_ = game_.EndTick(pending_->Take());
      pending_.reset();
      continue;
    }
    if (owed_ < kArcadeTick) break;
    owed_ -= kArcadeTick;
    v1::Batch batch;
    v1::Group& group = *batch.add_groups() = StepGroup(*world().level);
    status_ = game_.BeginTick(group);
    pending_ = group.queries().empty() ? PendingBatch() : client_.Submit(std::move(batch));
  }
  return status_;
}

}  // namespace wayline::studies
