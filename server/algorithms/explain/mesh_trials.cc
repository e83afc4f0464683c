#include <algorithm>
#include <optional>

#include "server/algorithms/explain/trials.h"

namespace wayline::server {
namespace {

class MeshTrials : public Trials {
 public:
  MeshTrials(const MeshView& view, const MeshPathQuery& query, double snap_radius,
             SearchContext& context)
      : view_(view), query_(query), snap_radius_(snap_radius), context_(context) {}

  WhatIf AsAsked() const override { return {view_.profile(), /*avoids_cells=*/false}; }
  bool HasDiagonals() const override { return false; }

  bool Opens(const WhatIf& what_if) override {
    const std::optional<MeshView> view = ViewUnder(what_if);
    if (!view) return false;
    if (query_.range > 0) {
      MeshPath way;
      return Note(FindMeshPath(*view, {.snap_radius = snap_radius_}, query_, context_, way)) &&
             way.outcome == Outcome::kFound;
    }
    const std::optional<MeshSpot> start = view->Locate(query_.start, snap_radius_);
    return start && std::ranges::any_of(query_.goals, [&](Point3 point) {
             const std::optional<MeshSpot> goal = view->Locate(point, snap_radius_);
             return goal && view->Reaches(*start, *goal);
           });
  }

  Names Blocking(const Profile& /*profile*/) override {
    Names all;
    view_.content().obstacles().ForEach([&](const auto& each) { all.push_back(each->name); });
    return all;
  }

  bool HasAnEndOffTheMap() override {
    WhatIf all_open = {.removed = Blocking({})};
    for (int id = 0; id < view_.content().legend().size(); ++id) {
      all_open.profile.costs.push_back({static_cast<std::uint32_t>(id), 1});
    }
    const std::optional<MeshView> view = ViewUnder(all_open);
    const auto is_off = [&](Point3 point) { return view && !view->Locate(point, snap_radius_); };
    return is_off(query_.start) || (query_.range == 0 && std::ranges::all_of(query_.goals, is_off));
  }

  Names LinksWhere(absl::FunctionRef<bool(bool, bool)> select) const override {
    return NamesOfLinks(view_.content().links(), view_.profile(), select);
  }

  void AddRegion(ExplainAnswer& answer) override {
    const std::optional<MeshSpot> start = view_.Locate(query_.start, snap_radius_);
    if (!start) return;
    const std::vector<PolygonId> polygons = PolygonsReachedFrom(*start);
    std::size_t corners = 0;
    for (const PolygonId id : polygons) corners += view_.mesh()[id].corners.size();
    // They are copied into a message, and then into bytes that grow by doubling.
    if (!context_.budget.Reserve(4 * corners * sizeof(Point3))) return;
    answer.region_corners.reserve(corners);
    for (const PolygonId id : polygons) {
      if (!context_.budget.Work()) return;
      answer.region_corner_counts.push_back(view_.mesh()[id].corners.size());
      for (const MeshCorner& corner : view_.mesh()[id].corners) {
        answer.region_corners.push_back(
            AtHeight(corner.at, view_.content().HeightAt(id, corner.at)));
      }
    }
  }

 private:
  std::vector<PolygonId> PolygonsReachedFrom(const MeshSpot& start) const {
    const std::function<bool(PolygonId)> is_reached = view_.ReachedFrom(start);
    std::vector<PolygonId> polygons;
    for (PolygonId id = 0; id < view_.mesh().polygon_limit() && context_.budget.Work(); ++id) {
      if (view_.IsOpen(id) && is_reached(id)) polygons.push_back(id);
    }
    return polygons;
  }

  std::optional<MeshView> ViewUnder(const WhatIf& what_if) {
    const MeshContent& content = view_.content();
    const std::int64_t work = view_.mesh().polygon_limit() + content.links().size();
    if (!context_.budget.Work(work)) Note(context_.budget.interruption());
    if (!status().ok()) return std::nullopt;
    MeshObstacles::Editor kept(content.obstacles());
    for (const std::string_view name : what_if.removed) kept.Remove(name);
    const bool relinks = what_if.changes_links();
    absl::StatusOr<MeshPtr> changed = content.With(
        std::move(kept).Finish(), relinks ? LinksUnder(what_if, content.links()) : content.links());
    if (!Note(changed.status())) return std::nullopt;
    absl::StatusOr<MeshView> view =
        MeshView::Create(std::make_shared<MapSnapshot>(MapSnapshot{.mesh = *std::move(changed)}),
                         relinks ? TakingEveryLink(what_if.profile) : what_if.profile);
    if (!Note(view.status())) return std::nullopt;
    return *std::move(view);
  }

  const MeshView& view_;
  const MeshPathQuery& query_;
  const double snap_radius_;
  SearchContext& context_;
};

}  // namespace

absl::StatusOr<ExplainAnswer> Explain(const MeshView& view, const MeshPathOptions& options,
                                      const Why<MeshPathQuery>& query, SearchContext& context) {
  MeshPath path;
  if (absl::Status status = FindMeshPath(view, options, query.path, context, path); !status.ok()) {
    return status;
  }
  MeshTrials trials(view, query.path, options.snap_radius, context);
  return ExplainBy(trials, path.reason, query.omit_region, context);
}

}  // namespace wayline::server
