#include "server/index/indexes.h"

#include <algorithm>
#include <utility>

#include "absl/status/statusor.h"
#include "server/index/ground/ground_index.h"
#include "server/world/allocation_failure.h"

namespace wayline::server {
namespace {

// The machine's memory is one more budget: past it, the tier below answers.
template <typename Make>
IndexPtr IndexIfItFits(Make make) {
  return UnlessOutOfMemory([&] { return absl::StatusOr<IndexPtr>(make()); }).value_or(nullptr);
}

template <typename Make>
void SettleByBuilding(Tier& tier, const BuildBudget& budget, Make make) {
  if (IndexPtr built = IndexIfItFits(make)) return tier.Accept(std::move(built));
  tier.Refuse(Tier::State::kOverBudget, budget.IsOutOfTime()
                                            ? "its build ran out of CPU time"
                                            : "it is too large for its memory cap or format");
}

}  // namespace

void Tier::Accept(IndexPtr exact) {
  const State next = exact->needs_repair() ? State::kRough : State::kReady;
  *this = {.accelerator = accelerator, .state = next, .index = std::move(exact)};
}

void Tier::Refuse(State refusal, std::string_view reason) {
  *this = {.accelerator = accelerator, .state = refusal, .why = reason};
}

Indexes::Indexes(std::span<const Accelerator> accelerators) {
  tiers.reserve(accelerators.size());
  for (const Accelerator& accelerator : accelerators) tiers.push_back({&accelerator});
}

std::size_t Indexes::bytes() const {
  std::size_t sum = 0;
  for (const Tier& tier : tiers) sum += tier.index ? tier.index->bytes() : 0;
  return sum;
}

const Tier* Indexes::Best() const {
  const auto best = std::find_if(tiers.rbegin(), tiers.rend(),
                                 [](const Tier& tier) { return tier.index != nullptr; });
  return best == tiers.rend() ? nullptr : &*best;
}

const Tier* Indexes::Named(std::string_view name) const {
  const auto found =
      std::ranges::find(tiers, name, [](const Tier& tier) { return tier.accelerator->name; });
  return found == tiers.end() ? nullptr : &*found;
}

bool Indexes::Admit(std::size_t tier, const MapView& view) {
  const std::string_view objection = tiers[tier].accelerator->objection(view, *this);
  if (!objection.empty()) tiers[tier].Refuse(Tier::State::kObjected, objection);
  return objection.empty();
}

void Indexes::Follow(std::size_t tier, const MapView& view, const IndexPtr& basis) {
  if (tiers[tier].accelerator->follows == Follows::kEdits && !Admit(tier, view)) return;
  if (IndexPtr updated = IndexIfItFits([&] { return basis->Update(view); })) {
    return tiers[tier].Accept(std::move(updated));
  }
  tiers[tier].Refuse(Tier::State::kBehind, {});
  tiers[tier].basis = basis;
}

void Indexes::Repair(std::size_t tier, const MapView& view, BuildBudget& budget) {
  Tier& own = tiers[tier];
  const Index& from = own.index ? *own.index : *own.basis;
  if (IndexPtr repaired = IndexIfItFits([&] { return from.Repair(view, budget); })) {
    own.Accept(std::move(repaired));
  }
  if (!own.index) return own.Refuse(Tier::State::kUnbuilt, {});
  // If the repair failed, trying again would not help, and the rough index is still exact.
  own.state = Tier::State::kReady;
}

void Indexes::Build(std::size_t tier, const MapView& view, BuildBudget& budget) {
  Tier& own = tiers[tier];
  SettleByBuilding(own, budget, [&] { return own.accelerator->build(view, *this, budget); });
}

void Indexes::BuildForMesh(std::size_t tier, const MeshView& view, BuildBudget& budget) {
  Tier& own = tiers[tier];
  SettleByBuilding(own, budget, [&] { return own.accelerator->build_for_mesh(view, budget); });
}

std::optional<std::size_t> Indexes::LendLabelsToGround(const MapView& view) {
  const ContentPtr& content = view.snapshot()->content;
  const Tier* best = Best();
  const auto ground = std::ranges::find(tiers, Follows::kObstacles,
                                        [](const Tier& tier) { return tier.accelerator->follows; });
  if (content->ground() != content || ground == tiers.end() || best == nullptr ||
      best->can_follow()) {
    return std::nullopt;
  }
  ground->Accept(AsGround(view, best->index));
  return ground - tiers.begin();
}

}  // namespace wayline::server
