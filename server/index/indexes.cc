#include "server/index/indexes.h"

#include "server/index/corner_labels/hub_labels.h"
#include "server/index/jump_table/jump_table.h"
#include "server/index/landmarks.h"

namespace wayline::server {

std::size_t Indexes::bytes() const {
  return (jumps ? jumps->bytes() : 0) + (labels ? labels->bytes() : 0) +
         (landmarks ? landmarks->bytes() : 0);
}

void BuildIndexes(const MapView& view, BuildBudget& budget,
                  const std::function<void(std::shared_ptr<const Indexes>)>& publish) {
  auto top = std::make_shared<Indexes>();
  if (IsPlainGround(view)) {
    const bool diagonals = view.diagonal() != Diagonal::kNone;
    auto lower = std::make_shared<Indexes>();
    lower->jumps = JumpTable::Build(view.open(), diagonals, budget);
    if (lower->jumps && lower->jumps->PaysOnThisMap()) publish(lower);
    lower.reset();
    top->labels = HubLabels::Build(view.open(), diagonals, budget);
  } else {
    top->landmarks = Landmarks::Build(view, budget);
  }
  top->complete = top->labels || top->landmarks;
  if (top->complete) publish(std::move(top));
}

}  // namespace wayline::server
