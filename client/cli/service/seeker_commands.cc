// wayline seeker list, show and release.
#include <fmt/format.h>

#include "client/cli/commands.h"
#include "client/common/open_map.h"
#include "client/common/positions.h"
#include "client/common/table.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

struct SeekerFlags {
  // "-" stands for no map. It is also a legal name, which nobody is likely to want.
  std::string map() const { return map_argument == "-" ? "" : map_argument; }

  std::string map_argument;
  std::string id;
  std::vector<std::string> ids;
  bool all = false;
};

Json SeekerJson(const v1::SeekerInfo& seeker) {
  return Json::Object()
      .Set("id", seeker.id())
      .Set("algorithms", Json::ArrayOf(seeker.algorithms()))
      .Set("queries", seeker.queries())
      .Set("state_bytes", seeker.state_bytes())
      .Set("idle_ms", seeker.idle_ms());
}

Json VectorJson(const v1::Vector2& vector) { return Json::Pair(vector.x(), vector.y()); }

Json CellValuesJson(const v1::CellValues& values, const Positions& positions) {
  return Json::Object()
      .Set("cells", positions.ToJson(values.xy(), values.floors()))
      .Set("values", Json::ArrayOf(values.values()));
}

Json ParticleJson(const v1::Particle& particle) {
  return Json::Object()
      .Set("position", VectorJson(particle.position()))
      .Set("velocity", VectorJson(particle.velocity_cells_per_step()))
      .Set("best_position", VectorJson(particle.best_position()))
      .Set("floor", particle.floor());
}

Json VirtualObstacleJson(const v1::VirtualObstacle& obstacle) {
  return Json::Object()
      .Set("position", VectorJson(obstacle.position()))
      .Set("radius", obstacle.radius_cells())
      .Set("floor", obstacle.floor());
}

absl::Status ListSeekers(const Client& client, const SeekerFlags& flags, bool json) {
  MAPS_ASSIGN_OR_RETURN(const auto seekers, client.ListSeekers(flags.map()));
  Table table({{"", "Seeker"}, {"", "Algorithms"}, {"", "Queries"}, {"", "Bytes"}, {"", "Idle s"}});
  for (const v1::SeekerInfo& seeker : seekers) {
    if (json) PrintJson(SeekerJson(seeker));
    table.AddRow({seeker.id(), fmt::format("{}", fmt::join(seeker.algorithms(), ", ")),
                  seeker.queries(), seeker.state_bytes(),
                  static_cast<double>(seeker.idle_ms()) / 1000});
  }
  if (!json) seekers.empty() ? PrintNote("no seekers") : Print(table.Text());
  return absl::OkStatus();
}

absl::Status ShowSeeker(const Client& client, const SeekerFlags& flags, bool json) {
  // Without a map there are no features to opt into, and GetSeeker says what is missing.
  const OpenedMap map =
      OpenMap(client, flags.map(), {.no_links = true}).value_or(OpenedMap{client, {}});
  const Positions positions(map.info.layout());
  MAPS_ASSIGN_OR_RETURN(const v1::GetSeekerResponse state,
                        map.client.GetSeeker(flags.map(), flags.id));
  const v1::SeekerInfo& seeker = state.seeker();
  if (json) {
    PrintJson(SeekerJson(seeker)
                  .Set("trail", positions.ToJson(state.trail_xy(), state.trail_floors()))
                  .Set("pheromones", CellValuesJson(state.pheromones(), positions))
                  .Set("crossings", CellValuesJson(state.crossings(), positions))
                  .Set("particles", Json::ArrayOf(state.particles(), ParticleJson))
                  .Set("virtual_obstacles",
                       Json::ArrayOf(state.virtual_obstacles(), VirtualObstacleJson)));
    return absl::OkStatus();
  }
  Print(fmt::format(
      "{}\n  algorithms  {}\n  queries     {}\n  idle        {:.1f} s\n  state       {}\n",
      Printable(seeker.id()), fmt::join(seeker.algorithms(), ", "), seeker.queries(),
      static_cast<double>(seeker.idle_ms()) / 1000, FormatBytes(seeker.state_bytes())));
  for (const auto& [count, noun] : {std::pair(state.trail_xy_size() / 2, "trail point"),
                                    {state.pheromones().values_size(), "pheromone cell"},
                                    {state.crossings().values_size(), "crossed cell"},
                                    {state.particles_size(), "particle"},
                                    {state.virtual_obstacles_size(), "virtual obstacle"}}) {
    if (count > 0) Print(fmt::format("              {}\n", Count(count, noun)));
  }
  return absl::OkStatus();
}

absl::Status ReleaseSeekers(const Client& client, const SeekerFlags& flags, bool json) {
  if (flags.all != flags.ids.empty()) return UsageError("give either ids or --all");
  MAPS_ASSIGN_OR_RETURN(const std::uint64_t released,
                        flags.all ? client.ReleaseAllSeekers(flags.map())
                                  : client.ReleaseSeekers(flags.map(), flags.ids));
  PrintLine(json ? Json::Object().Set("released", released).text()
                 : "released " + Count(released, "seeker"));
  return absl::OkStatus();
}

}  // namespace

void AddSeekerCommands(Command& root, const Context& context) {
  Command& seeker = root.AddCommand("seeker", "List, inspect and release the units' kept state");
  seeker.Example("wayline seeker list maze");
  auto& flags = seeker.Make<SeekerFlags>();
  const auto add = [&](const char* name, const char* summary, auto* run) -> Command& {
    Command& command = seeker.AddCommand(name, summary);
    command.Add("MAP", &flags.map_argument, "A map, or - for the seekers that steer without one")
        .Required();
    OnRunConnected(command, context, [&flags, &context, run](const Client& client) {
      return run(client, flags, context.json);
    });
    return command;
  };

  add("list", "List a map's seekers", ListSeekers).Example("wayline seeker list maze");

  Command& show = add("show", "Show one seeker; --json gives its whole state", ShowSeeker);
  show.Add("ID", &flags.id, "The seeker").Required();
  show.Example("wayline seeker show maze wolf-7 --json");

  Command& release = add("release", "Drop seekers' state", ReleaseSeekers);
  release.Add("ID", &flags.ids, "The seekers");
  release.Add("--all", &flags.all, "Every seeker of the map");
  release.Example("wayline seeker release maze wolf-7 wolf-8");
}

}  // namespace wayline::cli
