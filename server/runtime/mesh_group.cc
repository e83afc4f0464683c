#include "server/runtime/mesh_group.h"

#include <fmt/core.h>

#include <cmath>

#include "server/agents/crowds/crowd.h"

namespace wayline::server {
namespace {

// Answers as `auto` does, but never from an index.
constexpr std::string_view kWithoutIndex = "polyanya";

// What the group asks for that only a grid can give, or null.
const char* GridOnlyOption(const Group& group) {
  const PathOptions& options = group.options;
  if (!group.params.empty()) return "parameters";
  if (!group.colony.empty()) return "colony";
  if (!group.goals.empty()) return "goals for a whole group";
  if (!group.avoid.empty()) return "avoided cells";
  if (!group.extra_costs.empty()) return "extra costs";
  if (options.encoding == Encoding::kCells) return "encoding of cells";
  if (options.smooth) return "smoothing, since its paths are straight already";
  if (options.snap_radius > 0) return "snap radius in cells; give one in its own options";
  if (options.max_steps > 0) return "limit on steps";
  if (options.max_trace_events > 0) return "trace";
  if (options.turn_cost > 0) return "turn cost";
  return nullptr;
}

absl::Status RefuseOnMesh(std::string_view option) {
  return absl::UnimplementedError(fmt::format("a mesh takes no {}", option));
}

std::size_t TripsOnMesh(const Query& query) {
  if (const auto* crowd = std::get_if<CrowdTick>(&query.question))
    return TripsOfTick(crowd->question.units.size());
  const auto* question = std::get_if<MeshQuestion>(&query.question);
  if (const auto* matrix = std::get_if<MeshMatrixQuery>(question)) {
    return matrix->starts.size() * matrix->goals.size();
  }
  return std::get_if<MeshPathQuery>(question) != nullptr ? 1 : 0;
}

}  // namespace

struct MeshGroup::Asker {
  std::optional<MeshSpot> Locate(Point3 position) const {
    return view.Locate(position, group.options_.snap_radius);
  }
  MeshPointAnswer PointOf(const std::optional<MeshSpot>& spot) const {
    if (!spot) return {};
    return {spot->point, view.mesh()[spot->polygon].terrain};
  }

  AnyAnswer operator()(const MeshPathQuery& query) const {
    const absl::Status status = FindMeshPath(view, group.options_, query, context, path);
    if (!status.ok()) return status;
    if (!group.sends_points_) {
      path.points.clear();
      path.links.clear();
    }
    return &path;
  }

  AnyAnswer operator()(const MeshNearestQuery& query) const {
    return PointOf(Locate(query.position));
  }

  AnyAnswer operator()(const MeshHeightQuery& query) const {
    return PointOf(view.StandAt(query.position, HUGE_VAL));
  }

  AnyAnswer operator()(const MeshRandomPointQuery& query) const {
    std::optional<MeshSpot> spot = Locate(query.start);
    const auto go_on = [this] { return context.budget.Work(1024); };
    if (spot) spot = RandomPoint(view, *spot, query.radius, query.seed, go_on);
    if (!context.budget.interruption().ok()) return context.budget.interruption();
    return PointOf(spot);
  }

  AnyAnswer operator()(const MeshRaycastQuery& query) const {
    const std::optional<MeshSpot> from = Locate(query.from);
    if (!from) return MeshRaycastAnswer();
    return MeshRaycastAnswer{CastRay(view, *from, FromAbove(query.to))};
  }

  AnyAnswer operator()(const MeshReachableQuery& query) const {
    const std::optional<MeshSpot> start = Locate(query.start);
    if (!start) return ReachableAnswer{Reason::kStartBlocked};
    const std::optional<MeshSpot> goal = Locate(query.goal);
    if (!goal) return ReachableAnswer{Reason::kGoalBlocked};
    return ReachableAnswer{view.Reaches(*start, *goal) ? Reason::kNone : Reason::kUnreachable};
  }

  AnyAnswer operator()(const MeshValidateQuery& query) const {
    return AnswerOrError(ValidateMeshPath(view, query, context));
  }

  AnyAnswer operator()(const MeshMatrixQuery& query) const {
    return AnswerOrError(FindMeshCosts(view, group.options_, query, context));
  }

  AnyAnswer operator()(const Why<MeshPathQuery>& query) const {
    return AnswerOrError(Explain(view, group.options_, query, context));
  }

  const MeshGroup& group;
  const MeshView& view;
  SearchContext& context;
  MeshPath& path;
};

absl::StatusOr<MeshGroup> MeshGroup::Create(const Group& group, SnapshotPtr snapshot) {
  if (const char* option = GridOnlyOption(group)) return RefuseOnMesh(option);
  if (!group.asks_for_auto() && group.algorithm != kWithoutIndex) {
    return absl::UnimplementedError(
        fmt::format("a mesh has the algorithms auto and {}, but not '{:.128}'", kWithoutIndex,
                    group.algorithm));
  }
  absl::StatusOr<MeshView> view = MeshView::Create(std::move(snapshot), group.profile);
  if (!view.ok()) return view.status();
  MeshGroup bound(*std::move(view));
  bound.options_ = group.mesh_options.value_or(MeshPathOptions());
  bound.options_.partial = group.options.partial;
  bound.options_.max_cost = group.options.max_cost;
  bound.sends_points_ = group.options.encoding != Encoding::kNone;
  if (group.asks_for_auto()) {
    for (const Query& query : group.queries) bound.trips_ += TripsOnMesh(query);
  }
  return bound;
}

AnyAnswer MeshGroup::Ask(const Query& query, SearchContext& context, MeshPath& path) const {
  if (const auto* unread = std::get_if<absl::Status>(&query.question)) return *unread;
  if (!query.avoid.empty()) return RefuseOnMesh("avoided cells");
  if (const auto* question = std::get_if<MeshQuestion>(&query.question)) {
    return std::visit(Asker{*this, view_, context, path}, *question);
  }
  const auto* crowd = std::get_if<CrowdTick>(&query.question);
  if (crowd == nullptr) {
    return absl::UnimplementedError("the map is a mesh, and this kind of query is for grids");
  }
  if (!crowd->on_mesh && !crowd->question.units.empty()) {
    return absl::UnimplementedError("the map is a mesh, so a crowd's positions go in `xyz`");
  }
  return AnswerOrError(MoveCrowd(view_, crowd->question, context));
}

}  // namespace wayline::server
