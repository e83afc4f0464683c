#include "server/spaces/map_view.h"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numbers>

namespace wayline::server {
namespace {

constexpr double kImpassable = std::numeric_limits<double>::infinity();

double ToExactlyAddable(double cost) { return std::round(cost * 0x1p32) * 0x1p-32; }

absl::StatusOr<std::vector<double>> CostsByTerrain(const Legend& legend, const Profile& profile) {
  std::vector<double> costs;
  costs.reserve(legend.size());
  for (const Terrain& terrain : legend.terrains()) {
    costs.push_back(terrain.blocked ? kImpassable : terrain.cost);
  }
  for (const CostOverride& change : profile.costs) {
    const absl::StatusOr<TerrainId> id = legend.Find(change.terrain);
    if (!id.ok()) return id.status();
    if (change.cost) {
      if (absl::Status status = CheckCost(legend[*id].symbol, *change.cost); !status.ok()) {
        return status;
      }
    }
    costs[*id] = change.cost.value_or(kImpassable);
  }
  return costs;
}

struct KeyedRule {
  Passability::Rule rule;
  std::string key;
};

KeyedRule RuleFor(const Profile& profile, const std::vector<double>& costs) {
  const bool through_corners = profile.diagonal == Diagonal::kAlways;
  KeyedRule keyed = {{.size = profile.size, .through_corners = through_corners},
                     {'p', static_cast<char>(profile.size), static_cast<char>(through_corners)}};
  for (std::size_t id = 0; id < costs.size(); ++id) {
    keyed.rule.passable[id] = costs[id] != kImpassable;
    keyed.key += keyed.rule.passable[id] ? '.' : '#';
  }
  return keyed;
}

}  // namespace

MapView::Work MapView::WorkToCreate(const MapSnapshot& snapshot, const Profile& profile) {
  const MapContent& content = *snapshot.content;
  const absl::StatusOr<std::vector<double>> costs = CostsByTerrain(content.legend(), profile);
  if (!costs.ok()) return Work::kNothing;
  const std::string key = RuleFor(profile, *costs).key;
  if (content.derived().Find<Passability>(key)) return Work::kNothing;
  return content.derived().HasEarlier(key) ? Work::kChangedTiles : Work::kEverything;
}

absl::StatusOr<MapView> MapView::Create(SnapshotPtr snapshot, const Profile& profile) {
  if (profile.size < 1 || profile.size > kMaxUnitSize) {
    return absl::InvalidArgumentError(
        fmt::format("the unit size is {}, but must be 1 to {}", profile.size, kMaxUnitSize));
  }
  const MapContent& content = *snapshot->content;
  absl::StatusOr<std::vector<double>> costs = CostsByTerrain(content.legend(), profile);
  if (!costs.ok()) return costs.status();

  MapView view;
  view.snapshot_ = std::move(snapshot);
  view.cells_ = &content.cells();
  view.diagonal_ = profile.diagonal;
  view.unit_size_ = profile.size;
  view.costs_ = *std::move(costs);
  view.step_costs_.reserve(view.costs_.size());

  const KeyedRule keyed = RuleFor(profile, view.costs_);
  bool any_present = false;
  for (std::size_t id = 0; id < view.costs_.size(); ++id) {
    const double cost = view.costs_[id];
    view.step_costs_.push_back(
        {ToExactlyAddable(cost), ToExactlyAddable(cost * std::numbers::sqrt2)});
    if (cost == kImpassable || content.cells().Count(id) == 0) continue;
    if (any_present && cost != view.cheapest_cost()) view.uniform_ = false;
    if (!any_present || cost < view.cheapest_cost()) view.cheapest_ = id;
    any_present = true;
  }
  view.passability_ =
      content.derived().GetOrBuild<Passability>(keyed.key, [&](const Passability* earlier) {
        return std::make_shared<const Passability>(content.cells(), keyed.rule, earlier);
      });
  view.movement_key_ = keyed.key + static_cast<char>(profile.diagonal);
  return view;
}

std::string MapView::CostKey() const {
  return movement_key_ +
         std::string(reinterpret_cast<const char*>(costs_.data()), costs_.size() * sizeof(double));
}

}  // namespace wayline::server
