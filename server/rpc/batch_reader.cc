#include "server/rpc/batch_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "server/rpc/convert.h"
#include "server/rpc/field_reader.h"

namespace wayline::server {
namespace {

constexpr std::size_t kMaxSeekerIdBytes = 128;
constexpr std::size_t kMaxMapNameBytes = 128;
constexpr std::uint32_t kMaxTraceEvents = 1 << 20;
constexpr std::size_t kMaxMatrixEntries = 1 << 20;

// Spares the commonest query a walk by reflection.
bool IsKnownPathQuery(const v1::Query& query) {
  const v1::PathQuery& path = query.path();
  return query.has_path() && KnownAtTopLevel(query) && KnownAtTopLevel(path) &&
         KnownAtTopLevel(path.start()) &&
         std::all_of(path.goals().begin(), path.goals().end(), KnownAtTopLevel<v1::Cell>);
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
  ValidateQuery out = {read.Positions(validate.xy(), validate.floors(), "xy"),
                       validate.any_angle()};
  for (const v1::LinkUse& use : validate.links()) out.links.push_back({use.name(), use.index()});
  return out;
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
  for (const v1::LinkUse& use : intercept.route_links())
    out.links.push_back({use.name(), use.index()});
  return out;
}

MatrixQuery ReadMatrix(const v1::MatrixQuery& matrix, const Group& group, FieldReader& read) {
  MatrixQuery out = {
      read.FewPositions<std::vector<Cell>>(matrix.starts_xy(), matrix.starts_floors(), "starts"),
      read.FewPositions<Goals>(matrix.goals_xy(), matrix.goals_floors(), "goals"), matrix.assign(),
      matrix.omit_costs()};
  const std::size_t goals = out.goals.empty() ? group.goals.size() : out.goals.size();
  if (out.starts.empty()) read.Refuse("the matrix has no starts");
  if (goals == 0) read.Refuse("the matrix has no goals");
  if (out.starts.size() * goals > kMaxMatrixEntries) {
    read.Refuse(fmt::format("a matrix of {} by {} is past the limit of {} entries",
                            out.starts.size(), goals, kMaxMatrixEntries));
  }
  if (out.omit_costs && !out.assign)
    read.Refuse("omit_costs without assign leaves nothing to send");
  return out;
}

decltype(Query::question) ReadQuestion(const v1::Query& query, const Group& group,
                                       FieldReader& read) {
  switch (query.kind_case()) {
    case v1::Query::kPath: {
      const v1::PathQuery& path = query.path();
      const bool shares = path.goals().empty() && !group.goals.empty();
      return PathQuery{read.Position(path.start()),
                       shares ? Goals() : read.Targets<Goals>(path.goals(), "goals"),
                       read.Amount(path.range_cells(), "the range"), path.require_sight(),
                       path.seed()};
    }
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
    default:
      break;
  }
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
  for (const v1::Group& group : batch.groups()) queries += std::max(group.queries_size(), 1);
  // Its lists of cells take about what they do in the message.
  const google::protobuf::Arena* arena = batch.GetArena();
  const std::size_t bytes = queries * sizeof(Query) + batch.groups_size() * sizeof(Group) +
                            (arena != nullptr ? arena->SpaceAllocated() : 0);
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
