#include "client/bench/cast.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/bench/query_mix.h"
#include "client/bench/teams.h"
#include "client/common/input_lines.h"
#include "client/common/open_map.h"
#include "client/common/output.h"
#include "maps/formats/status_macros.h"

namespace wayline::bench {
namespace {

constexpr std::size_t kMeshSamples = 4096;

absl::StatusOr<std::vector<cli::QueryLine>> ReadTrips(const std::string& file,
                                                      const v1::MapInfo& map) {
  const cli::QuerySyntax syntax{"START GOAL...", 2, cli::QuerySyntax::kMany};
  const cli::Positions positions(map.layout());
  std::vector<cli::QueryLine> trips;
  const auto add = [&](std::string_view line) -> absl::Status {
    MAPS_ASSIGN_OR_RETURN(auto trip, cli::ParseQueryLine(line, syntax, positions));
    return trip ? cli::CheckMadeFor(map, trips.emplace_back(*std::move(trip))) : absl::OkStatus();
  };
  MAPS_RETURN_IF_ERROR(cli::ForEachLine(file, [&](std::string_view line, const std::string& place) {
    return cli::At(place, add(line));
  }));
  return trips;
}

// A scenario's costs are those of the default unit's whole path, on squares and on foot.
bool KeepsScenarioCosts(const Options& options) {
  const v1::Profile& profile = options.group.profile();
  const v1::PathOptions& path = options.group.options();
  return options.connection.features.empty() && profile.size_cells() <= 1 &&
         profile.costs().empty() && profile.wall_cost() == 0 &&
         options.group.extra_costs().empty() && path.turn_cost() == 0 && path.max_cost() == 0 &&
         path.max_expansions() == 0 && path.snap_radius_cells() == 0 &&
         (profile.diagonal() == v1::DIAGONAL_UNSPECIFIED ||
          profile.diagonal() == v1::DIAGONAL_STRICT);
}

class Casting {
 public:
  Casting(const Client& client, const Options& options, const v1::MapInfo& map,
          const std::string& prefix, Cast& cast)
      : client_(client), options_(options), map_(map), prefix_(prefix), cast_(cast) {}

  absl::Status Run() {
    const bool from_file = !options_.replay.empty() || !options_.scenario.empty();
    if (!from_file || options_.edit_rate > 0 || options_.field_rate > 0) {
      MAPS_RETURN_IF_ERROR(FindRegion());
    }
    if (!options_.replay.empty()) return ReadReplay();
    if (options_.MovesTeams()) {
      cast_.groups = {options_.group};
      cast_.mix = {0};
      return FormTeams();
    }
    if (!options_.scenario.empty()) {
      MAPS_RETURN_IF_ERROR(ReadScenario());
    } else {
      MAPS_RETURN_IF_ERROR(options_.workload == "chase" ? StartChases() : MixQueries());
    }
    MixAlgorithms();
    return absl::OkStatus();
  }

 private:
  absl::Status FindRegion() {
    if (IsMesh(map_.layout())) {
      const std::size_t samples = kMeshSamples + 8 * options_.units.value_or(0);
      Random random(options_.seed);
      MAPS_ASSIGN_OR_RETURN(cast_.mesh_region,
                            MeshRegion::Largest(client_, options_.group, samples, random));
      return absl::OkStatus();
    }
    MAPS_ASSIGN_OR_RETURN(const MapData cells, client_.ReadMap(options_.group.map()));
    MAPS_ASSIGN_OR_RETURN(cast_.region, Region::Largest(cells, options_.group.profile()));
    return absl::OkStatus();
  }

  absl::Status NeedGrid() const {
    if (cast_.region) return absl::OkStatus();
    return cli::UsageError(fmt::format("--workload {} is for grids, and '{}' is a mesh",
                                       options_.workload, options_.group.map()));
  }

  const std::vector<std::string>& NameSeekers() {
    std::vector<std::string>& seekers = cast_.seekers[options_.group.map()];
    for (int i = 0; i < options_.SeekersOnEachStream() * options_.StreamCount(); ++i) {
      seekers.push_back(fmt::format("{}-{}", prefix_, i));
    }
    return seekers;
  }

  absl::Status ReadReplay() {
    MAPS_ASSIGN_OR_RETURN(std::vector<v1::QueryRecord> records, ReadRecords(options_.replay));
    const std::size_t recorded = records.size();
    auto replay = Replay::Create(std::move(records), options_.group.map(), prefix_);
    if (!replay.ok()) return cli::At(options_.replay, replay.status());
    cast_.replay = replay->get();
    cast_.workload = *std::move(replay);
    cast_.groups = cast_.replay->groups();
    cast_.seekers = cast_.replay->seekers();
    cast_.description = fmt::format("{} of {} recorded queries, which came at {:.0f} a second",
                                    cast_.replay->size(), recorded, cast_.replay->rate());
    return absl::OkStatus();
  }

  absl::Status ReadScenario() {
    MAPS_ASSIGN_OR_RETURN(std::vector<cli::QueryLine> trips, ReadTrips(options_.scenario, map_));
    if (trips.empty()) return absl::InvalidArgumentError(options_.scenario + " holds no trips");
    if (!KeepsScenarioCosts(options_)) {
      for (cli::QueryLine& trip : trips) trip.scenario.reset();
    }
    cast_.description =
        fmt::format("{} from a file (costs {}checked)", cli::Count(trips.size(), "trip"),
                    trips.front().scenario ? "" : "not ");
    cast_.workload = Scenario(std::move(trips));
    return absl::OkStatus();
  }

  absl::Status StartChases() {
    MAPS_RETURN_IF_ERROR(NeedGrid());
    const std::vector<std::string>& seekers = NameSeekers();
    cast_.description = cli::Count(seekers.size(), "chasing seeker");
    cast_.workload = Chases(*cast_.region, seekers, options_.seed);
    group_.mutable_options()->set_partial(true);
    return absl::OkStatus();
  }

  absl::Status MixQueries() {
    QueryMix mix = {.goals = options_.goals,
                    .shares_goals = options_.shared_goals,
                    .avoided_cells = options_.avoided_cells,
                    .path = options_.path,
                    .seed = options_.seed};
    cast_.description = "random pairs";
    if (options_.workload == "trips") {
      mix.radius = options_.radius.value_or(kDefaultRadius);
      cast_.description =
          fmt::format("trips of up to {}{}", *mix.radius, cast_.region ? " cells" : "");
    }
    if (!options_.kinds.empty()) mix.kinds.clear();
    for (const Options::Share& share : options_.kinds) {
      MAPS_ASSIGN_OR_RETURN(const QueryKind kind, QueryKindNamed(share.name, cli::KindOf(map_)));
      mix.kinds.insert(mix.kinds.end(), share.weight, kind);
    }
    if (mix.shares_goals) {
      Random random(options_.seed + 1);
      std::vector<Cell> goals(mix.goals.value_or(1));
      for (Cell& goal : goals) goal = cast_.region->Draw(random);
      ShareGoals(group_, goals);
    }
    cast_.workload = cast_.region ? RandomQueries(*cast_.region, std::move(mix))
                                  : RandomQueries(*cast_.mesh_region, std::move(mix));
    return absl::OkStatus();
  }

  absl::Status FormTeams() {
    if (options_.workload != "crowd") MAPS_RETURN_IF_ERROR(NeedGrid());
    Teams teams = {.units = options_.units.value_or(kDefaultUnits),
                   .size_cells = std::max<int>(options_.group.profile().size_cells(), 1),
                   .radius = options_.radius,
                   .seed = options_.seed};
    const std::string units = cli::Count(teams.units, "unit");
    if (options_.workload == "plan") {
      const std::chrono::milliseconds budget(options_.budget_ms.value_or(kDefaultBudgetMs));
      cast_.description = fmt::format("plans for {} in {} ms", units, budget.count());
      MAPS_ASSIGN_OR_RETURN(cast_.workload, Plans(*cast_.region, teams, budget));
      return absl::OkStatus();
    }
    teams.seekers = NameSeekers();
    cast_.description = fmt::format("ticks of {} of {}",
                                    cli::Count(teams.seekers.size(), options_.workload), units);
    if (options_.workload == "squad") {
      MAPS_ASSIGN_OR_RETURN(cast_.workload, Squads(*cast_.region, teams));
    } else {
      MAPS_ASSIGN_OR_RETURN(cast_.workload, cast_.region ? Crowds(*cast_.region, teams)
                                                         : Crowds(*cast_.mesh_region, teams));
    }
    return absl::OkStatus();
  }

  void MixAlgorithms() {
    if (options_.colony) {
      group_.set_colony(prefix_);
      cast_.seekers[options_.group.map()].push_back(prefix_);
    }
    std::vector<Options::Share> algorithms = options_.algorithms;
    if (algorithms.empty()) algorithms.push_back({"auto"});
    std::vector<std::string> names;
    for (const auto& [name, weight] : algorithms) {
      cast_.mix.insert(cast_.mix.end(), weight, static_cast<int>(cast_.groups.size()));
      cast_.groups.emplace_back(group_).set_algorithm(name);
      names.push_back(name);
    }
    std::ranges::shuffle(cast_.mix, Random(options_.seed));
    cast_.description += fmt::format(" by {}", fmt::join(names, " and "));
  }

  const Client& client_;
  const Options& options_;
  const v1::MapInfo& map_;
  const std::string& prefix_;
  Cast& cast_;
  v1::Group group_ = options_.group;  // What the groups of all algorithms share.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Cast>> ChooseCast(const Client& client, const Options& options,
                                                 const v1::MapInfo& map,
                                                 const std::string& prefix) {
  auto cast = std::make_unique<Cast>();
  MAPS_RETURN_IF_ERROR(Casting(client, options, map, prefix, *cast).Run());
  return cast;
}

}  // namespace wayline::bench
