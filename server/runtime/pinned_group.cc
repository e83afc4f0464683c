#include "server/runtime/pinned_group.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <type_traits>

#include "server/algorithms/paths/auto/auto.h"
#include "server/algorithms/queries/queries.h"
#include "server/algorithms/registry.h"
#include "server/index/index_builder.h"
#include "server/runtime/grid_obstacles.h"
#include "server/runtime/placing.h"

namespace wayline::server {
namespace {

template <typename Question>
std::size_t CountOf(const Group& group) {
  return std::ranges::count_if(group.queries, [](const Query& query) {
    return std::holds_alternative<Question>(query.question);
  });
}

template <typename Question>
concept AboutManyUnits = requires(Question asked) {
  asked.question.units;
};

std::size_t PathsIn(const Group& group) {
  return CountOf<PathQuery>(group) + CountOf<InterceptQuery>(group) +
         CountOf<Why<PathQuery>>(group);
}

// The question, if it is for a path that depends on nothing of its own but its start and range.
const PathQuery* PathToSharedGoals(const Query& query) {
  const auto* path = std::get_if<PathQuery>(&query.question);
  const bool shares = path != nullptr && path->goals.empty();
  return shares && query.avoid.empty() && query.seeker.empty() ? path : nullptr;
}

AnyAnswer PathOrError(absl::Status status, const SearchResult& path) {
  if (!status.ok()) return status;
  return &path;
}

}  // namespace

PinnedGroup::PinnedGroup(const Group& group, absl::StatusOr<SnapshotPtr> snapshot,
                         IndexBuilder& indexes)
    : group_(group), status_(snapshot.status()) {
  if (!status_.ok()) return;
  snapshot_ = *std::move(snapshot);
  status_ = Prepare(indexes);
}

absl::Status PinnedGroup::Prepare(IndexBuilder& indexes) {
  if (!snapshot_ || !snapshot_->mesh) {
    if (absl::Status status = ChoosePlan(); !status.ok()) return status;
  }
  if (!snapshot_) {
    if (group_.profile == Profile{.takes_links = group_.features.links} && group_.map_uid == 0 &&
        group_.min_version == 0 && group_.extra_costs.empty() && group_.goals.empty()) {
      return absl::OkStatus();
    }
    return absl::InvalidArgumentError(
        "a profile, a uid, a version, goals or extra costs need a map, but none is named");
  }
  if (group_.map_uid != 0 && group_.map_uid != snapshot_->uid) {
    return absl::NotFoundError(
        fmt::format("the map '{}' with uid {} is gone; that name now belongs to uid {}", group_.map,
                    group_.map_uid, snapshot_->uid));
  }
  if (absl::Status status = CheckFeatures(group_.features, *snapshot_); !status.ok()) return status;
  return snapshot_->mesh ? PrepareMesh(indexes) : PrepareGrid(indexes);
}

absl::Status PinnedGroup::ChoosePlan() {
  if (group_.mesh_options) return absl::UnimplementedError("only a mesh takes `mesh_options`");
  std::string_view algorithm = group_.algorithm;
  if (algorithm.empty()) {
    const bool only_steers = PathsIn(group_) == 0 && CountOf<SteerQuery>(group_) > 0;
    algorithm = (only_steers ? DefaultSteeringAlgorithm() : DefaultAlgorithm()).name;
  }
  absl::StatusOr<Plan> plan = Plan::Create(algorithm, group_.params, group_.options);
  if (!plan.ok()) return plan.status();
  plan_ = *std::move(plan);
  if (!group_.colony.empty() && !plan_.algorithm->has_colonies) {
    return absl::UnimplementedError(
        fmt::format("{} lays no pheromone for a colony to share; use aco", plan_.algorithm->name));
  }
  return absl::OkStatus();
}

absl::Status PinnedGroup::PrepareMesh(IndexBuilder& indexes) {
  absl::StatusOr<MeshGroup> mesh = MeshGroup::Create(group_, snapshot_);
  if (!mesh.ok()) return mesh.status();
  mesh_ = *std::move(mesh);
  if (mesh_->trips() > 0) indexes_ = indexes.Use(mesh_->view(), mesh_->trips());
  return absl::OkStatus();
}

absl::Status PinnedGroup::PrepareGrid(IndexBuilder& indexes) {
  absl::StatusOr<MapView> view = MapView::Create(snapshot_, group_.profile);
  if (!view.ok()) return view.status();
  view_ = *std::move(view);
  std::size_t trips = plan_.algorithm->chooses_method ? PathsIn(group_) : 0;
  for (const Query& query : group_.queries) {
    if (const auto* matrix = std::get_if<MatrixQuery>(&query.question)) {
      trips += matrix->starts.size() * std::max(matrix->goals.size(), group_.goals.size());
    } else if (const auto* crowd = std::get_if<CrowdTick>(&query.question)) {
      trips += TripsOfTick(crowd->question.units.size());
    } else if (const auto* squad = std::get_if<WithKinds<SquadQuery>>(&query.question)) {
      trips += TripsOfTick(squad->question.units.size());
    }
  }
  if (trips > 0) indexes_ = indexes.Use(*view_, trips);
  if (!group_.extra_costs.empty()) {
    view = view_->WithExtraCosts(group_.extra_costs);
    if (!view.ok()) return view.status();
    view_ = *std::move(view);
  }
  return PlaceSharedCells();
}

absl::Status PinnedGroup::PlaceSharedCells() {
  if (absl::Status status = CheckPlaces(group_.places, *view_); !status.ok()) return status;
  const auto place = [&](Cell cell) {
    return view_->floors().count() == 1 ? cell : OnSheet(view_->floors(), cell);
  };
  std::ranges::transform(group_.goals, std::back_inserter(goals_), place);
  std::ranges::transform(group_.avoid, std::back_inserter(avoid_), place);
  return absl::OkStatus();
}

const PathQuery* PinnedGroup::FirstToShareAField() const {
  if (!status_.ok() || goals_.empty()) return nullptr;
  const std::size_t sharing = std::ranges::count_if(group_.queries, PathToSharedGoals);
  if (!GoalField::Pays(*view_, plan_, goals_.size(), sharing)) return nullptr;
  return PathToSharedGoals(*std::ranges::find_if(group_.queries, PathToSharedGoals));
}

void PinnedGroup::DoSharedWork(SearchContext& context) {
  PathQuery like = *FirstToShareAField();
  like.goals = goals_;
  goal_field_ = GoalField::Build(*view_, plan_, like, avoid_, context);
}

Query PinnedGroup::WithSharedCells(Query query) const {
  query.avoid.insert(query.avoid.end(), avoid_.begin(), avoid_.end());
  const auto share = [&]<typename Question>(Question& question) {
    if constexpr (std::is_same_v<Question, PathQuery> || std::is_same_v<Question, MatrixQuery>) {
      if (question.goals.empty()) question.goals = goals_;
    } else if constexpr (std::is_same_v<Question, Why<PathQuery>>) {
      if (question.path.goals.empty()) question.path.goals = goals_;
    }
  };
  std::visit(share, query.question);
  return query;
}

void PinnedGroup::Prefetch(const Query& query) const {
  const auto* path = std::get_if<PathQuery>(&query.question);
  if (indexes_ && view_ && path != nullptr) PrefetchQuery(*view_, *indexes_, *path);
}

AnyAnswer PinnedGroup::Ask(const Query& query, SearchContext& context, PathBuffers& paths) const {
  return mesh_ ? mesh_->Ask(query, context, paths.on_mesh)
               : AskOnGrid(query, context, paths.on_grid);
}

AnyAnswer PinnedGroup::AskOnGrid(const Query& query, SearchContext& context,
                                 SearchResult& path) const {
  if (!view_) return AskOnSheet(query, context, path);
  if (absl::Status status = CheckPlaces(query.places, *view_); !status.ok()) return status;
  const bool flat = view_->floors().count() == 1;
  if (flat && goals_.empty() && avoid_.empty()) return AskOnSheet(query, context, path);
  Query placed = flat ? query : OnSheet(view_->floors(), query);
  if (const PathQuery* shared = goal_field_ ? PathToSharedGoals(placed) : nullptr) {
    if (auto status = goal_field_->FindPath(*shared, context, path))
      return PathOrError(*status, path);
  }
  return AskOnSheet(WithSharedCells(std::move(placed)), context, path);
}

AnyAnswer PinnedGroup::Steer(const SteerQuery& query, SearchContext& context) const {
  const MapView* view = view_ ? &*view_ : nullptr;
  if (view == nullptr && query.floor != 0) {
    return absl::InvalidArgumentError("a floor needs a map, but none is named");
  }
  const AlgorithmSpec& asked = *plan_.algorithm;
  if (asked.steer != nullptr) return AnswerOrError(asked.steer(view, plan_.params, query, context));
  static const Plan kDefault = Plan::Create(DefaultSteeringAlgorithm().name, {}, {}).value();
  if (!asked.chooses_method) {
    return absl::UnimplementedError(
        fmt::format("{} cannot steer; use {}", asked.name, kDefault.algorithm->name));
  }
  return AnswerOrError(kDefault.algorithm->steer(view, kDefault.params, query, context));
}

AnyAnswer PinnedGroup::AskOnSheet(const Query& query, SearchContext& context,
                                  SearchResult& path) const {
  const auto ask = [&]<typename Question>(const Question& question) -> AnyAnswer {
    if constexpr (std::is_same_v<Question, absl::Status>) {
      return question;
    } else if constexpr (std::is_same_v<Question, SteerQuery>) {
      return Steer(question, context);
    } else if (!view_) {
      return absl::InvalidArgumentError("this query needs a map, but its group names none");
    } else if constexpr (std::is_same_v<Question, PathQuery>) {
      return PathOrError(FindPath(*view_, plan_, question, query.avoid, context, path), path);
    } else if constexpr (std::is_same_v<Question, FleeQuery>) {
      return PathOrError(Flee(*view_, plan_, question, query.avoid, context, path), path);
    } else if constexpr (std::is_same_v<Question, InterceptQuery>) {
      return PathOrError(Intercept(*view_, plan_, question, query.avoid, context, path), path);
    } else if constexpr (std::is_same_v<Question, Why<PathQuery>>) {
      return AnswerOrError(
          Explain(*view_, plan_, question, query.avoid, ObstaclesOf(*snapshot_), context));
    } else if constexpr (AboutManyUnits<Question>) {
      return AnswerOrError(MoveUnits(question, {*view_, query.avoid, group_.extra_costs}, context));
    } else if constexpr (std::is_same_v<Question, MeshQuestion>) {
      return absl::UnimplementedError("the map is a grid, and this kind of query is for meshes");
    } else {
      return AnswerOrError(Answer(*view_, question, query.avoid, context));
    }
  };
  return std::visit(ask, query.question);
}

}  // namespace wayline::server
