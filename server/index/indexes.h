#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/index/accelerator.h"
#include "server/world/derived_cache.h"

namespace wayline::server {

// How far one accelerator has come for one view.
struct Tier {
  enum class State : std::uint8_t {
    kUntried,
    kBehind,   // Too much has changed for a quick update; `basis` is to be repaired.
    kUnbuilt,  // Only a new build will do.
    kRough,    // It answers, and is to be repaired.
    kReady,
    kObjected,
    kOverBudget,
  };

  bool wants_upkeep() const { return state == State::kBehind || state == State::kRough; }
  bool settled() const { return state >= State::kReady; }
  bool can_follow() const { return accelerator->follows != Follows::kNothing; }
  void Accept(IndexPtr exact);
  void Refuse(State refusal, std::string_view reason);

  const Accelerator* accelerator = nullptr;
  State state = State::kUntried;
  IndexPtr index;        // Set if it is kRough or kReady.
  IndexPtr basis;        // Of another version, so it never answers.
  std::string_view why;  // For kObjected and kOverBudget. Of static storage.
};

// The tiers of one view, from the lowest up.
struct Indexes : Derived {
  explicit Indexes(std::span<const Accelerator> accelerators = Accelerators());

  std::size_t bytes() const override;
  std::size_t own_bytes() const override { return sizeof(*this) + tiers.size() * sizeof(Tier); }

  // The highest tier that answers, or null.
  const Tier* Best() const;
  // Null if there is no such accelerator.
  const Tier* Named(std::string_view name) const;
  // The highest index of a type, or null.
  template <typename T>
  std::shared_ptr<const T> Find() const {
    for (auto tier = tiers.rbegin(); tier != tiers.rend(); ++tier) {
      if (auto index = std::dynamic_pointer_cast<const T>(tier->index)) return index;
    }
    return nullptr;
  }

  // These move one tier on, on the calling thread. `view` is the one that the tiers are for.

  // Records the accelerator's objection, if it has one. Returns whether it has none.
  bool Admit(std::size_t tier, const MapView& view);
  // The quick update from another version's index, which leaves the tier kBehind if it declines.
  void Follow(std::size_t tier, const MapView& view, const IndexPtr& basis);
  // For a tier that wants upkeep.
  void Repair(std::size_t tier, const MapView& view, BuildBudget& budget);
  // For a tier that was admitted.
  void Build(std::size_t tier, const MapView& view, BuildBudget& budget);
  void BuildForMesh(std::size_t tier, const MeshView& view, BuildBudget& budget);

  // If the view has no obstacles, makes the ground tier of its best labels, and returns that tier.
  std::optional<std::size_t> LendLabelsToGround(const MapView& view);

  std::vector<Tier> tiers;
};
using IndexesPtr = std::shared_ptr<const Indexes>;

}  // namespace wayline::server
