#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "server/runtime/mesh_questions.h"
#include "server/runtime/unit_queries.h"
#include "server/search/field/flow_field.h"
#include "server/search/query.h"
#include "server/search/result.h"
#include "server/spaces/costs/extra_costs.h"
#include "server/spaces/profile.h"
#include "server/world/features.h"
#include "server/world/memory_budget.h"
#include "server/world/snapshot.h"

// What the engine takes in and gives out. Meanings are in proto/wayline/v1/paths.proto.

namespace wayline::server {

// What a query's places need of its map. Until that is known, those on upper floors are loose cells
// (spaces/places.h).
struct NamedPlaces {
  int top_floor = 0;
  bool any_far_off = false;  // Past kFarthestCoordinate.
};

struct Query {
  std::uint64_t id = 0;
  std::string seeker;
  std::vector<Cell> avoid;
  // A status stands for a query that could not be read, and becomes its result.
  std::variant<PathQuery, SightQuery, ReachableQuery, AreaQuery, RandomCellQuery, FleeQuery,
               ValidateQuery, InterceptQuery, SteerQuery, MatrixQuery, FlowFieldQuery,
               WithKinds<SquadQuery>, WithKinds<PlanQuery>, CrowdTick, Why<PathQuery>, MeshQuestion,
               absl::Status>
      question;
  NamedPlaces places;
};

struct Group {
  bool asks_for_auto() const { return algorithm.empty() || algorithm == "auto"; }

  std::string map;
  std::uint64_t map_uid = 0;
  std::uint64_t min_version = 0;
  Profile profile;
  std::string algorithm;
  std::map<std::string, std::string> params;
  PathOptions options;
  bool read_only = false;
  std::string colony;
  Features features;
  Goals goals;              // For the path and matrix queries that have none.
  std::vector<Cell> avoid;  // By every query.
  NamedPlaces places;       // Of those two.
  std::vector<ExtraCost> extra_costs;
  std::optional<MeshPathOptions> mesh_options;  // Without what `options` says.
  absl::Status refusal;                         // If not OK, the result of every query.
  std::vector<Query> queries;
};

struct Batch {
  std::optional<std::chrono::nanoseconds> timeout;
  std::vector<Group> groups;
  MemoryCharge memory{MemoryUse::kWork};  // What its groups take.
};

// Where a worker writes its paths, one after the other.
struct PathBuffers {
  SearchResult on_grid;
  MeshPath on_mesh;
};

// A path is lent from the worker's PathBuffers.
using AnyAnswer =
    std::variant<absl::Status, const SearchResult*, SightAnswer, ReachableAnswer, AreaAnswer,
                 RandomCellAnswer, ValidateAnswer, SteerAnswer, MatrixAnswer, FlowField,
                 SquadAnswer, PlanAnswer, CrowdAnswer, ExplainAnswer, const MeshPath*,
                 MeshPointAnswer, MeshRaycastAnswer, MeshValidateAnswer>;

template <typename T>
AnyAnswer AnswerOrError(absl::StatusOr<T> answer) {
  if (!answer.ok()) return answer.status();
  return *std::move(answer);
}

struct Reply {
  std::size_t group = 0;  // Positions in the batch.
  std::size_t query = 0;
  std::uint64_t id = 0;
  const MapSnapshot* snapshot = nullptr;  // Null if none was pinned.
  std::chrono::nanoseconds queue_time{};
  std::chrono::nanoseconds compute_time{};
  AnyAnswer answer;
};

// Where a batch's replies go. Neither call may block.
class ReplySink {
 public:
  virtual ~ReplySink() = default;
  // Called once for each query, by several workers at once. May append to `bytes`.
  virtual void Encode(Reply& reply, std::string& bytes) = 0;
  // Passes on what Encode has appended, in whole replies. Calls do not overlap.
  virtual void Send(std::string bytes, bool last) = 0;
};

}  // namespace wayline::server
