#include "server/index/indexes.h"

#include "server/index/jump_table.h"

namespace wayline::server {

std::size_t Indexes::bytes() const { return jumps ? jumps->bytes() : 0; }

void BuildIndexes(const MapView& view, BuildBudget& budget,
                  const std::function<void(std::shared_ptr<const Indexes>)>& publish) {
  auto indexes = std::make_shared<Indexes>();
  if (IsPlainGround(view)) {
    indexes->jumps = JumpTable::Build(view.open(), view.diagonal() != Diagonal::kNone, budget);
    if (!indexes->jumps) return;
  }
  indexes->complete = true;
  publish(std::move(indexes));
}

}  // namespace wayline::server
