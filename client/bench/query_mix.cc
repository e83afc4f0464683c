#include "client/bench/query_mix.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <type_traits>
#include <utility>

#include "absl/strings/str_join.h"

namespace wayline::bench {
namespace {

struct NamedKind {
  std::string_view name;
  QueryKind kind;
  std::optional<cli::MapKind> only_for = {};
};

constexpr std::array<NamedKind, 14> kNamedKinds = {{
    {"path", QueryKind::kPath},
    {"sight", QueryKind::kSight},
    {"reachable", QueryKind::kReachable},
    {"random", QueryKind::kRandom},
    {"validate", QueryKind::kValidate},
    {"matrix", QueryKind::kMatrix},
    {"assign", QueryKind::kAssign},
    {"explain", QueryKind::kExplain},
    {"area", QueryKind::kArea, cli::MapKind::kGrid},
    {"flee", QueryKind::kFlee, cli::MapKind::kGrid},
    {"intercept", QueryKind::kIntercept, cli::MapKind::kGrid},
    {"steer", QueryKind::kSteer, cli::MapKind::kGrid},
    {"nearest", QueryKind::kNearest, cli::MapKind::kMesh},
    {"height", QueryKind::kHeight, cli::MapKind::kMesh},
}};

constexpr int kMatrixSide = 8;
// Without a radius: how far an area, a flight and a random position reach.
constexpr int kUsualReach = 12;
constexpr std::size_t kKeptPaths = 64;

// `Ground` is a Region or a MeshRegion.
template <typename Ground, typename Position>
class MixedWorkload final : public Workload {
 public:
  MixedWorkload(const Ground& region, QueryMix mix)
      : region_(region),
        mix_(std::move(mix)),
        random_(mix_.seed),
        keeps_paths_(std::ranges::any_of(mix_.kinds, FollowsAPath)) {}

  v1::Query& Add(v1::Group& group, std::uint64_t /*id*/) override {
    const std::size_t drawn = mix_.kinds.size() == 1 ? 0 : random_() % mix_.kinds.size();
    const Position start = region_.Draw(random_);
    v1::Query& query = AddOfKind(group, mix_.kinds[drawn], start);
    if constexpr (std::is_same_v<Position, Cell>) {
      if (mix_.avoided_cells > 0 && !query.has_steer()) {
        std::vector<Cell> cells(mix_.avoided_cells);
        for (Cell& cell : cells) cell = region_.DrawNear(start, Reach(), random_);
        AddAvoidedCells(query, cells);
      }
    }
    return query;
  }

  bool Accept(std::uint64_t /*id*/, const v1::Result& result) override {
    const v1::PathAnswer& path = result.path();
    if (!keeps_paths_ || path.outcome() != v1::OUTCOME_FOUND || path.any_angle() ||
        path.xy_size() + path.xyz_size() == 0) {
      return true;
    }
    (paths_.size() < kKeptPaths ? paths_.emplace_back() : paths_[random_() % kKeptPaths]) = path;
    return true;
  }

  void AddProbes(v1::Group& group) override {
    const Random before = random_;
    const std::optional<int> radius = std::exchange(mix_.radius, 1);
    for (const QueryKind kind : std::set(mix_.kinds.begin(), mix_.kinds.end())) {
      AddOfKind(group, kind, region_.Draw(random_));
    }
    mix_.radius = radius;
    random_ = before;
  }

 private:
  static bool FollowsAPath(QueryKind kind) {
    return kind == QueryKind::kValidate || kind == QueryKind::kIntercept;
  }

  int Reach() const { return mix_.radius.value_or(kUsualReach); }

  Position Goal(Position start) {
    return mix_.radius ? region_.DrawNear(start, *mix_.radius, random_) : region_.Draw(random_);
  }
  std::span<const Position> Goals(Position start, int by_default) {
    goals_.resize(mix_.goals.value_or(by_default));
    for (Position& goal : goals_) goal = Goal(start);
    return goals_;
  }
  std::vector<Position> MatrixStarts(Position start) {
    const std::span<const Position> starts = Goals(start, kMatrixSide);
    return {starts.begin(), starts.end()};
  }

  // The kinds that follow a path take one that was answered before. Until there is one, they ask.
  v1::Query& AddOfKind(v1::Group& group, QueryKind kind, Position start) {
    if (!FollowsAPath(kind))
      return AddQuery(group, kind, start, v1::PathAnswer::default_instance());
    if (paths_.empty()) return AddOfKind(group, QueryKind::kPath, start);
    return AddQuery(group, kind, start, paths_[random_() % paths_.size()]);
  }

  v1::Query& AddQuery(v1::Group& group, QueryKind kind, Cell start, const v1::PathAnswer& path) {
    switch (kind) {
      case QueryKind::kSight:
        return AddSight(group, start, Goal(start));
      case QueryKind::kReachable:
        return AddReachable(group, start, Goal(start));
      case QueryKind::kRandom:
        return AddRandomCell(group, start, Reach(), random_());
      case QueryKind::kValidate:
        return AddValidateAnswer(group, path);
      case QueryKind::kMatrix:
      case QueryKind::kAssign: {
        const std::vector<Cell> starts = MatrixStarts(start);
        return (kind == QueryKind::kMatrix ? AddMatrix : AddAssignment)(group, starts,
                                                                        Goals(start, kMatrixSide));
      }
      case QueryKind::kExplain:
        return AddExplain(group, start, Goals(start, 1));
      case QueryKind::kArea:
        return AddArea(group, start, Reach());
      case QueryKind::kFlee:
        return AddFlee(group, start, std::array{region_.DrawNear(start, Reach() / 4, random_)},
                       Reach());
      case QueryKind::kIntercept: {
        const std::vector<Cell> route = Waypoints(path);
        v1::Query& query = AddIntercept(group, Goal(route.front()), route, 1.5, 1);
        *query.mutable_intercept()->mutable_route_links() = path.links();
        return query;
      }
      case QueryKind::kSteer:
        return AddSteering(group, start);
      default:
        break;
    }
    v1::Query& query = mix_.shares_goals ? AddPathToSharedGoals(group, start)
                                         : AddPathToNearest(group, start, Goals(start, 1));
    query.mutable_path()->MergeFrom(mix_.path);
    return query;
  }

  v1::Query& AddSteering(v1::Group& group, Cell start) {
    const auto centre = [](Cell cell) { return Vector2{cell.x + 0.5, cell.y + 0.5}; };
    v1::Query& query = *group.add_queries();
    v1::SteerQuery& steer = *query.mutable_steer();
    SetVector(steer.mutable_unit()->mutable_position(), centre(start));
    steer.mutable_unit()->set_radius_cells(0.4);
    SetVector(steer.mutable_goal(), centre(region_.DrawNear(start, Reach(), random_)));
    steer.set_floor(start.floor);
    return query;
  }

  v1::Query& AddQuery(v1::Group& group, QueryKind kind, Vector3 start, const v1::PathAnswer& path) {
    switch (kind) {
      case QueryKind::kSight:
        return AddMeshRaycast(group, start, Goal(start));
      case QueryKind::kReachable:
        return AddMeshReachable(group, start, Goal(start));
      case QueryKind::kRandom:
        return AddMeshRandomPoint(group, start, Reach(), random_());
      case QueryKind::kValidate:
        return AddMeshValidateAnswer(group, path);
      case QueryKind::kMatrix:
      case QueryKind::kAssign: {
        const std::vector<Vector3> starts = MatrixStarts(start);
        return (kind == QueryKind::kMatrix ? AddMeshMatrix : AddMeshAssignment)(
            group, starts, Goals(start, kMatrixSide));
      }
      case QueryKind::kExplain:
        return AddMeshExplain(group, start, Goals(start, 1));
      case QueryKind::kNearest:
        return AddMeshNearest(group, {start.x + 1, start.y + 1.2, start.z});
      case QueryKind::kHeight:
        return AddMeshHeight(group, start);
      default:
        break;
    }
    v1::Query& query = AddMeshPathToNearest(group, start, Goals(start, 1));
    query.mutable_mesh_path()->set_range(mix_.path.range_cells());
    return query;
  }

  const Ground& region_;
  QueryMix mix_;
  Random random_;
  const bool keeps_paths_;
  std::vector<Position> goals_;
  std::vector<v1::PathAnswer> paths_;
};

}  // namespace

std::string QueryKindNames() {
  return absl::StrJoin(kNamedKinds, ", ",
                       [](std::string* text, const NamedKind& named) { *text += named.name; });
}

absl::StatusOr<QueryKind> QueryKindNamed(std::string_view name, std::optional<cli::MapKind> map) {
  const auto found = std::ranges::find(kNamedKinds, name, &NamedKind::name);
  if (found == kNamedKinds.end()) {
    return cli::UsageError(fmt::format("'{}' is none of {}", name, QueryKindNames()));
  }
  if (map && found->only_for && found->only_for != map) {
    return cli::UsageError(fmt::format("--query {} is only for {}", name,
                                       map == cli::MapKind::kMesh ? "grids" : "meshes"));
  }
  return found->kind;
}

std::unique_ptr<Workload> RandomQueries(const Region& region, QueryMix mix) {
  return std::make_unique<MixedWorkload<Region, Cell>>(region, std::move(mix));
}

std::unique_ptr<Workload> RandomQueries(const MeshRegion& region, QueryMix mix) {
  return std::make_unique<MixedWorkload<MeshRegion, Vector3>>(region, std::move(mix));
}

}  // namespace wayline::bench
