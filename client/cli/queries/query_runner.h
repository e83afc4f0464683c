// What `path`, `sight` and their like share. Each asks about a list of positions: one list from its
// arguments, or one from each line of a file.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/cli/commands.h"
#include "client/common/query_flags.h"
#include "client/common/query_lines.h"

namespace wayline::cli {

// How a command asks one kind of map. It has no `add` if it does not.
template <typename Position>
struct QueryForm {
  v1::Query::KindCase kind = v1::Query::KIND_NOT_SET;
  // Adds the query to the group. `index` counts the command's queries from 0.
  std::function<v1::Query&(v1::Group&, std::span<const Position>, std::uint64_t index)> add = {};
};

struct QueryShape {
  QuerySyntax syntax;
  QueryForm<Cell> on_grid = {};
  QueryForm<Vector3> on_mesh = {};
  // If set, reads the command's flags that hold positions, once the map is known.
  std::function<absl::Status(const Target&)> prepare = nullptr;
  std::string instead = {};  // As in TargetFlags.
};

class QueryRunner {
 public:
  // Sees each query that was sent, with its result, after it is printed.
  using Observer = std::function<void(const QueryLine&, const v1::Result&)>;

  // Adds the arguments. Add the command's own flags next, and then call AddSharedFlags.
  void Declare(Command& command, QueryShape shape);
  // --to, with which a query names only its start.
  void AddSharedGoalsFlag(Command& command);
  // --explain, for path queries.
  void AddExplainFlag(Command& command);
  void AddSharedFlags(Command& command);

  v1::Group& group() { return flags_.group; }
  // Once Run has found the map.
  const std::optional<Target>& target() const { return target_; }
  bool takes_meshes() const { return flags_.on_meshes; }
  bool single() const { return file_.empty(); }

  // Prints a result for each query, in order. Fails if any is an error.
  absl::Status Run(const Client& client, bool json, const Observer& observer = nullptr);

 private:
  class Session;

  QueryShape shape_;
  TargetFlags flags_;
  std::optional<Target> target_;
  std::vector<std::string> words_;
  std::vector<std::string> shared_goals_;
  std::string file_;
  bool explain_ = false;
  // Large, since the server pays far more for a message than for a query.
  int batch_size_ = 4096;
};

}  // namespace wayline::cli
