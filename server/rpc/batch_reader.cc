#include "server/rpc/batch_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "server/rpc/convert.h"
#include "server/rpc/field_reader.h"
#include "server/rpc/mesh_reader.h"
#include "server/rpc/unit_reader.h"

namespace wayline::server {
namespace {

constexpr std::size_t kMaxSeekerIdBytes = 128;
constexpr std::size_t kMaxMapNameBytes = 128;
constexpr std::uint32_t kMaxTraceEvents = 1 << 20;

template <typename Path>
bool IsKnownPath(const Path& path) {
  return KnownAtTopLevel(path) && KnownAtTopLevel(path.start()) &&
         std::ranges::all_of(path.goals(), [](const auto& goal) { return KnownAtTopLevel(goal); });
}

// Spares the commonest queries a walk by reflection.
bool IsKnownPathQuery(const v1::Query& query) {
  return KnownAtTopLevel(query) &&
         (query.has_path() ? IsKnownPath(query.path())
                           : query.has_mesh_path() && IsKnownPath(query.mesh_path()));
}

PathQuery ReadPath(const v1::PathQuery& path, const Group& group, FieldReader& read) {
  const bool shares = path.goals().empty() && !group.goals.empty();
  return {read.Position(path.start()),
          shares ? Goals() : read.Targets<Goals>(path.goals(), "goals"),
          read.Amount(path.range_cells(), "the range"), path.require_sight(), path.seed()};
}

SteerQuery ReadSteer(const v1::SteerQuery& steer, FieldReader& read) {
  SteerQuery out = {read.ReadDisc(steer.unit()), read.Vector(steer.goal())};
  out.floor = read.Floor(steer.floor());
  if (read.FewEnough(steer.obstacles_size(), "obstacles")) {
    for (const v1::Disc& disc : steer.obstacles()) out.obstacles.push_back(read.ReadDisc(disc));
  }
  return out;
}

ValidateQuery ReadValidate(const v1::ValidateQuery& validate, FieldReader& read) {
  if (validate.xy().empty()) read.Refuse("the path to validate has no cells");
  return {read.Positions(validate.xy(), validate.floors(), "xy"), validate.any_angle(),
          FieldReader::Links(validate.links())};
}

InterceptQuery ReadIntercept(const v1::InterceptQuery& intercept, FieldReader& read) {
  InterceptQuery out = {.start = read.Position(intercept.start()),
                        .speed = intercept.speed_cost_per_second(),
                        .target_speed = intercept.target_speed_cost_per_second()};
  if (const std::size_t points = intercept.route_xy_size() / 2; points > kMaxRouteCells) {
    read.Refuse(
        fmt::format("the route has {} points, but the limit is {}", points, kMaxRouteCells));
    return out;
  }
  out.route = read.Positions(intercept.route_xy(), intercept.route_floors(), "route_xy");
  out.links = FieldReader::Links(intercept.route_links());
  return out;
}

MatrixQuery ReadMatrix(const v1::MatrixQuery& matrix, const Group& group, FieldReader& read) {
  MatrixQuery out = {
      read.FewPositions<std::vector<Cell>>(matrix.starts_xy(), matrix.starts_floors(), "starts"),
      read.FewPositions<Goals>(matrix.goals_xy(), matrix.goals_floors(), "goals"), matrix.assign(),
      matrix.omit_costs()};
  read.CheckMatrix(out, out.goals.empty() ? group.goals.size() : out.goals.size());
  return out;
}

decltype(Query::question) ReadQuestion(const v1::Query& query, const Group& group,
                                       FieldReader& read) {
  switch (query.kind_case()) {
    case v1::Query::kPath:
      return ReadPath(query.path(), group, read);
    case v1::Query::kSight:
      return SightQuery{read.Position(query.sight().from()), read.Position(query.sight().to())};
    case v1::Query::kReachable:
      return ReachableQuery{read.Position(query.reachable().start()),
                            read.Position(query.reachable().goal())};
    case v1::Query::kArea:
      return AreaQuery{read.Position(query.area().start()),
                       read.Amount(query.area().max_cost(), "the maximum cost")};
    case v1::Query::kRandomCell:
      return RandomCellQuery{read.Position(query.random_cell().start()),
                             read.Amount(query.random_cell().radius_cells(), "the radius"),
                             query.random_cell().seed()};
    case v1::Query::kFlee:
      return FleeQuery{read.Position(query.flee().start()),
                       read.Targets<std::vector<Cell>>(query.flee().threats(), "threats"),
                       read.Amount(query.flee().distance_cells(), "the distance")};
    case v1::Query::kValidate:
      return ReadValidate(query.validate(), read);
    case v1::Query::kIntercept:
      return ReadIntercept(query.intercept(), read);
    case v1::Query::kSteer:
      if (!query.avoid_xy().empty() || !group.avoid.empty()) {
        read.Note(absl::UnimplementedError("a steer query cannot avoid cells; give it obstacles"));
      }
      return ReadSteer(query.steer(), read);
    case v1::Query::kMatrix:
      return ReadMatrix(query.matrix(), group, read);
    case v1::Query::kSquad:
      return ReadSquad(query.squad(), group, read);
    case v1::Query::kPlan:
      return ReadPlan(query.plan(), group, read);
    case v1::Query::kCrowd:
      return ReadCrowd(query.crowd(), group, read);
    case v1::Query::kExplain:
      if (!query.explain().has_path()) break;
      return Why<PathQuery>{ReadPath(query.explain().path(), group, read),
                            query.explain().omit_region()};
    default:
      break;
  }
  if (std::optional<MeshQuestion> on_mesh = ReadMeshQuestion(query, read))
    return *std::move(on_mesh);
  read.Refuse("the query asks nothing: set one of its kinds, such as `path`");
  return {};
}

void ReadQuery(const v1::Query& query, const Group& group, const Engine::Options& limits,
               Query& out) {
  FieldReader read(limits);
  if (!IsKnownPathQuery(query)) read.Note(RefuseUnknownFields(query));
  out.id = query.id();
  out.question = ReadQuestion(query, group, read);
  if (!query.avoid_xy().empty() || !query.avoid_floors().empty()) {
    out.avoid = read.Avoided(query.avoid_xy(), query.avoid_floors());
  }
  if (query.seeker().size() > kMaxSeekerIdBytes) {
    read.Refuse(fmt::format("the seeker id has {} bytes, but the limit is {}",
                            query.seeker().size(), kMaxSeekerIdBytes));
  }
  if (!read.fault().ok()) {
    out.question = read.fault();
    return;
  }
  out.places = read.places();
  if (!query.seeker().empty()) out.seeker = query.seeker();
}

PathOptions ReadOptions(const v1::PathOptions& options, FieldReader& read) {
  const auto capped = [](std::uint32_t value, std::uint32_t most) {
    return static_cast<int>(std::min(value, most));
  };
  if (options.max_trace_events() > kMaxTraceEvents) {
    read.Refuse(fmt::format("the trace is to have {} events, but the limit is {}",
                            options.max_trace_events(), kMaxTraceEvents));
  }
  // Past these caps a radius or a number of steps means the same on any map.
  return {.encoding = options.encoding() == v1::ENCODING_CELLS  ? Encoding::kCells
                      : options.encoding() == v1::ENCODING_NONE ? Encoding::kNone
                                                                : Encoding::kTurns,
          .partial = options.partial(),
          .smooth = options.smooth(),
          .snap_radius = capped(options.snap_radius_cells(), 2 * kLargestMapSide),
          .max_steps = capped(options.max_steps(), kLargestMapSide * kLargestMapSide),
          .max_trace_events = capped(options.max_trace_events(), kMaxTraceEvents),
          .max_expansions = options.max_expansions(),
          .turn_cost = read.Amount(options.turn_cost(), "the turn cost", kMaxCost),
          .max_cost = read.Amount(options.max_cost(), "the maximum cost")};
}

ExtraCost ReadExtraCost(const v1::ExtraCost& extra, FieldReader& read) {
  read.Note(RefuseUnknownFields(extra));
  const auto area_of = [](const v1::Rect& rect) {
    return FloorRect{rect.x(), rect.y(), rect.width(), rect.height(), rect.floor()};
  };
  ExtraCost out = {.cost = extra.cost()};
  for (const v1::Rect& rect : extra.rects()) out.rects.push_back(area_of(rect));
  for (const Place place : read.Places(extra.xy(), extra.floors(), "an extra cost's xy")) {
    out.rects.push_back({place.cell.x, place.cell.y, 1, 1, place.floor});
  }
  if (extra.has_raster()) out.raster = {area_of(extra.raster().rect()), extra.raster().levels()};
  return out;
}

// The fields that a group shares with a flow field's request.
template <typename Request>
Group ReadMapAndProfile(const Request& request, FieldReader& read) {
  Group group = {.map_uid = request.map_uid(), .min_version = request.min_version()};
  if (request.map().size() > kMaxMapNameBytes) {
    read.Refuse(fmt::format("a map's name has at most {} characters", kMaxMapNameBytes));
  } else {
    group.map = request.map();
  }
  if (request.has_profile()) {
    read.Note(RefuseUnknownFields(request.profile()));
    group.profile = read.Take(FromProto(request.profile()));
  }
  for (const v1::ExtraCost& extra : request.extra_costs()) {
    group.extra_costs.push_back(ReadExtraCost(extra, read));
  }
  group.features = FeaturesFromProto(request.features());
  group.profile.takes_links = group.features.links;
  return group;
}

Group ReadGroup(const v1::Group& group, const Engine::Options& limits) {
  FieldReader read(limits);
  if (!KnownAtTopLevel(group)) read.Note(RefuseUnknownFields(group));
  for (const int feature : group.features()) {
    if (!v1::Feature_IsValid(feature))
      read.Refuse(
          fmt::format("this server does not know the feature {}; is the client newer?", feature));
  }
  Group out = ReadMapAndProfile(group, read);
  out.algorithm = group.algorithm();
  out.params.insert(group.params().begin(), group.params().end());
  if (group.has_options()) {
    read.Note(RefuseUnknownFields(group.options()));
    out.options = ReadOptions(group.options(), read);
  }
  if (group.has_mesh_options()) out.mesh_options = ReadMeshOptions(group.mesh_options(), read);
  out.read_only = group.read_only();
  if (group.colony().size() > kMaxSeekerIdBytes) {
    read.Refuse(fmt::format("the colony's name has {} bytes, but the limit is {}",
                            group.colony().size(), kMaxSeekerIdBytes));
  } else {
    out.colony = group.colony();
  }
  out.goals = read.FewPositions<Goals>(group.goals_xy(), group.goals_floors(), "goals");
  out.avoid = read.Avoided(group.avoid_xy(), group.avoid_floors());
  out.places = read.places();
  out.refusal = read.fault();
  out.queries.resize(group.queries_size());
  for (int i = 0; i < group.queries_size(); ++i)
    ReadQuery(group.queries(i), out, limits, out.queries[i]);
  return out;
}

}  // namespace

absl::StatusOr<Batch> ReadBatch(const v1::Batch& batch, Engine& engine) {
  if (!KnownAtTopLevel(batch)) return RefuseUnknownFields(batch);
  std::size_t queries = 0;  // An empty group counts as one, since it too takes memory.
  std::size_t unit_bytes = 0;
  for (const v1::Group& group : batch.groups()) {
    queries += std::max(group.queries_size(), 1);
    for (const v1::Query& query : group.queries()) unit_bytes += BytesOfUnits(query);
  }
  // Its lists of cells take about what they do in the message.
  const google::protobuf::Arena* arena = batch.GetArena();
  const std::size_t bytes = queries * sizeof(Query) + batch.groups_size() * sizeof(Group) +
                            unit_bytes + (arena != nullptr ? arena->SpaceAllocated() : 0);
  absl::StatusOr<MemoryCharge> memory = engine.Admit(queries, bytes);
  if (!memory.ok()) return memory.status();
  Batch out = {.memory = *std::move(memory)};
  if (batch.timeout_ms() > 0) out.timeout = std::chrono::milliseconds(batch.timeout_ms());
  out.groups.reserve(batch.groups_size());
  for (const v1::Group& group : batch.groups()) {
    out.groups.push_back(ReadGroup(group, engine.options()));
  }
  return out;
}

absl::StatusOr<Batch> ReadFlowField(const v1::GetFlowFieldRequest& request, Engine& engine) {
  FieldReader read(engine.options());
  read.Note(engine.Admit(1).status());
  Group group = ReadMapAndProfile(request, read);
  group.queries.push_back(
      {.avoid = read.Avoided(request.avoid_xy(), request.avoid_floors()),
       .question = FlowFieldQuery{read.Targets<Goals>(request.goals(), "goals"),
                                  read.Amount(request.max_cost(), "the maximum cost")}});
  if (const v1::Rect& window = request.window(); request.has_window()) {
    std::get<FlowFieldQuery>(group.queries[0].question).window = {
        window.x(), window.y(), window.width(), window.height(), window.floor()};
  }
  group.queries[0].places = read.places();
  if (!read.fault().ok()) return read.fault();
  return Batch{.groups = {std::move(group)}};
}

}  // namespace wayline::server
