#include "server/spaces/map_view.h"

#include <fmt/core.h>

#include <limits>
#include <utility>

#include "server/spaces/costs/extra_costs.h"
#include "server/spaces/costs/footprint_costs.h"

namespace wayline::server {
namespace {

constexpr double kImpassable = std::numeric_limits<double>::infinity();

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

bool MayTakeLinks(const MapContent& content, const Profile& profile) {
  return profile.takes_links && !content.links().empty();
}

}  // namespace

MapView::Work MapView::WorkToCreate(const MapSnapshot& snapshot, const Profile& profile) {
  const MapContent& content = *snapshot.content;
  const absl::StatusOr<std::vector<double>> costs = CostsByTerrain(content.legend(), profile);
  if (!costs.ok()) return Work::kNothing;
  const std::string key = RuleFor(profile, *costs).key;
  if (content.derived().Find<Passability>(key)) {
    const bool links_wait = MayTakeLinks(content, profile) &&
                            !content.derived().Find<Reachability>(Hops::KeyOf(profile) + key);
    return links_wait ? Work::kChangedTiles : Work::kNothing;
  }
  return content.derived().HasEarlier(key) ? Work::kChangedTiles : Work::kEverything;
}

absl::StatusOr<MapView> MapView::Create(SnapshotPtr snapshot, const Profile& profile) {
  if (profile.size < 1 || profile.size > kMaxUnitSize) {
    return absl::InvalidArgumentError(
        fmt::format("the unit size is {}, but must be 1 to {}", profile.size, kMaxUnitSize));
  }
  const MapContent& content = *snapshot->content;
  if (IsHex(content.topology()) && profile.diagonal != Diagonal::kStrict) {
    return absl::UnimplementedError(
        "a map of hexes has no diagonals, so it takes no diagonal rule");
  }
  absl::StatusOr<std::vector<double>> costs = CostsByTerrain(content.legend(), profile);
  if (!costs.ok()) return costs.status();

  MapView view(std::move(snapshot), profile);
  view.costs_ = *std::move(costs);
  view.step_costs_.reserve(view.costs_.size());

  const KeyedRule keyed = RuleFor(profile, view.costs_);
  bool any_present = false;
  for (std::size_t id = 0; id < view.costs_.size(); ++id) {
    const double cost = view.costs_[id];
    view.step_costs_.push_back({ToPrice(cost), ToPrice(cost * view.lattice_.Length(1))});
    if (cost == kImpassable || content.Count(id) == 0) continue;
    if (any_present && cost != view.cheapest_cost()) view.uniform_ = false;
    if (!any_present || cost < view.cheapest_cost()) view.cheapest_ = id;
    any_present = true;
  }
  view.passability_ =
      content.derived().GetOrBuild<Passability>(keyed.key, [&](const Passability* earlier) {
        return std::make_shared<const Passability>(content, keyed.rule, earlier);
      });
  view.movement_key_ = keyed.key + static_cast<char>(profile.diagonal);
  if (MayTakeLinks(content, profile)) {
    const std::string links_key = Hops::KeyOf(profile);
    auto reachability = content.derived().GetOrBuild<Reachability>(
        links_key + keyed.key, [&](const Reachability* earlier) {
          return std::make_shared<const Reachability>(*view.passability_, content.links(), profile,
                                                      earlier);
        });
    if (!reachability->hops()->empty()) {
      view.reachability_ = std::move(reachability);
      view.movement_key_ += links_key;
    }
  }
  if (absl::Status status = view.BindAddedCostsAndSight(); !status.ok()) return status;
  return view;
}

absl::Status MapView::BindAddedCostsAndSight() {
  if (FootprintCosts::AreNeededBy(profile_)) {
    footprint_costs_ = std::make_shared<const FootprintCosts>(lattice_, profile_);
    has_added_costs_ = true;
    uniform_ = uniform_ && profile_.wall_cost == 0;
  }
  if (profile_.see_through.empty()) return absl::OkStatus();
  Profile seeing = {.diagonal = profile_.diagonal, .size = profile_.size, .costs = profile_.costs};
  for (const TerrainRef& terrain : profile_.see_through) seeing.costs.push_back({terrain, 1});
  absl::StatusOr<MapView> view = Create(snapshot_, seeing);
  if (!view.ok()) return view.status();
  for_sight_ = std::make_shared<const MapView>(*std::move(view));
  return absl::OkStatus();
}

absl::StatusOr<MapView> MapView::WithExtraCosts(std::span<const ExtraCost> costs) const {
  absl::StatusOr<std::shared_ptr<const ExtraCosts>> extra = ExtraCosts::Create(floors_, costs);
  if (!extra.ok()) return extra.status();
  MapView view = *this;
  if ((*extra)->areas().empty()) return view;
  view.extra_costs_ = *std::move(extra);
  view.lasting_ = std::make_shared<const MapView>(*this);
  view.has_added_costs_ = true;
  view.uniform_ = false;
  return view;
}

double MapView::WithAddedCosts(Cell cell) const {
  const double own =
      footprint_costs_ ? footprint_costs_->CostAt(*this, cell) : costs_[cells_->At(cell)];
  return extra_costs_ ? own + extra_costs_->At(cell) : own;
}

MapView::MapView(SnapshotPtr snapshot, const Profile& profile)
    : snapshot_(std::move(snapshot)),
      cells_(&snapshot_->content->cells()),
      floors_(snapshot_->content->floors()),
      lattice_(snapshot_->content->topology(), profile.diagonal),
      profile_(profile) {}

const std::shared_ptr<const Hops>& MapView::shared_hops() const {
  static const auto* const kNone = new std::shared_ptr<const Hops>(std::make_shared<Hops>());
  return has_links() ? reachability_->hops() : *kNone;
}

std::string MapView::CostKey() const {
  const std::string added = fmt::format("{} {} {} {}", profile_.wall_cost, profile_.wall_distance,
                                        profile_.pay_dearest, for_sight().movement_key_);
  return added + movement_key_ +
         std::string(reinterpret_cast<const char*>(costs_.data()), costs_.size() * sizeof(double));
}

}  // namespace wayline::server
