#include "client/common/query_flags.h"

#include <fmt/core.h>

#include "client/common/cost_flags.h"
#include "client/common/open_map.h"
#include "maps/formats/status_macros.h"

namespace wayline::cli {
namespace {

v1::Encoding EncodingNamed(std::string_view name) {
  if (name == "cells") return v1::ENCODING_CELLS;
  return name == "none" ? v1::ENCODING_NONE : v1::ENCODING_TURNS;
}

// The symbol may itself be "=".
absl::Status AddCost(std::string_view text, v1::Profile& profile) {
  const std::size_t equals = text.rfind('=');
  if (equals != text.npos && equals > 0) {
    const std::string_view symbol = text.substr(0, equals);
    const std::string_view value = text.substr(equals + 1);
    if (value == "blocked") {
      BlockTerrain(profile, symbol);
      return absl::OkStatus();
    }
    if (double cost = 0; ParseValue(value, cost).ok()) {
      OverrideCost(profile, symbol, cost);
      return absl::OkStatus();
    }
  }
  return UsageError(
      fmt::format("'{}' is not SYMBOL=COST, with a cost from 0.01 to 10000 or 'blocked'", text));
}

void AddTerrainCostFlag(Command& command, v1::Profile* profile) {
  command
      .AddParsed("--cost SYMBOL=COST",
                 "What a terrain, by symbol or name, costs this unit; or 'blocked'",
                 [profile](std::string_view text) { return AddCost(text, *profile); })
      .Repeatable();
}

// A grid snaps by whole cells, and only for a path.
absl::Status SetSnap(const std::string& radius, MapKind kind, v1::Group& group) {
  double length = 0;
  std::uint32_t cells = 0;
  const absl::Status status =
      kind == MapKind::kMesh ? ParseValue(radius, length) : ParseValue(radius, cells);
  if (!status.ok()) return UsageError("--snap: " + std::string(status.message()));
  if (kind == MapKind::kMesh) {
    group.mutable_mesh_options()->set_snap_radius(length);
  } else {
    group.mutable_options()->set_snap_radius_cells(cells);
  }
  return absl::OkStatus();
}

}  // namespace

std::optional<v1::Diagonal> DiagonalNamed(std::string_view name) {
  if (name == "none") return v1::DIAGONAL_NONE;
  if (name == "strict") return v1::DIAGONAL_STRICT;
  if (name == "one-side") return v1::DIAGONAL_ONE_SIDE;
  if (name == "always") return v1::DIAGONAL_ALWAYS;
  return std::nullopt;
}

void AddProfileFlags(Command& command, v1::Profile* profile) {
  command
      .AddParsed("--diagonal RULE", "When a diagonal step is allowed",
                 [profile](std::string_view name) {
                   profile->set_diagonal(*DiagonalNamed(name));
                   return absl::OkStatus();
                 })
      .Choices({"none", "strict", "one-side", "always"})
      .Default("strict")
      .OnlyFor(MapKind::kGrid);
  AddField(command, "--size N", profile, &v1::Profile::set_size_cells,
           "The unit covers N x N cells from its position, or the hexes within N - 1 of it")
      .Range(1, 32)
      .Default("1")
      .OnlyFor(MapKind::kGrid);
  AddTerrainCostFlag(command, profile);
}

void AddLinkFlags(Command& command, v1::Profile* profile, bool* no_links) {
  command
      .AddParsed("--without-link KIND", "Take no link of this kind",
                 [profile](std::string_view kind) {
                   profile->add_without_link_kinds(std::string(kind));
                   return absl::OkStatus();
                 })
      .Repeatable();
  command.Add("--no-links", no_links, "Take no link at all");
}

void AddEncodingFlag(Command& command, v1::PathOptions* options) {
  command
      .AddParsed("--encoding KIND", "Which points of the path are sent",
                 [options](std::string_view name) {
                   options->set_encoding(EncodingNamed(name));
                   return absl::OkStatus();
                 })
      .Choices({"cells", "turns", "none"})
      .Default("turns");
}

void AddParamFlag(Command& command, v1::Group* group) {
  const auto add = [group](std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == text.npos || equals == 0) {
      return UsageError(fmt::format("'{}' is not KEY=VALUE", text));
    }
    const std::string key(text.substr(0, equals));
    if (group->params().contains(key)) return UsageError(fmt::format("'{}' is given twice", key));
    (*group->mutable_params())[key] = text.substr(equals + 1);
    return absl::OkStatus();
  };
  command.AddParsed("--param KEY=VALUE", "A parameter that 'wayline algorithms' lists", add)
      .Repeatable();
}

absl::Status CheckReadOnlyFlag(const v1::Group& group, std::string_view seeker) {
  return group.read_only() && seeker.empty() && group.colony().empty()
             ? UsageError("--read-only needs --seeker")
             : absl::OkStatus();
}

void TargetFlags::AddMapArgument(Command& command) {
  command.Add("MAP", group.mutable_map(), "A map on the server").Required();
}

void TargetFlags::AddTo(Command& command) {
  declared_in = &command;
  command.Section("The unit");
  if (on_grids) {
    AddProfileFlags(command, group.mutable_profile());
  } else {
    AddTerrainCostFlag(command, group.mutable_profile());
  }
  AddLinkFlags(command, group.mutable_profile(), &no_links);
  if (on_grids && prices_steps) AddCostFlags(command, &group);
  if (on_grids && avoids_cells) {
    command.Add("--avoid X,Y", &avoid, "A cell that is blocked for this request only")
        .OnlyFor(MapKind::kGrid);
  }
  command.Section("The map");
  if (snaps_on_grids) {
    command.Add("--snap RADIUS", &snap,
                "Move a blocked start or goal to the nearest open position within RADIUS; by "
                "default 0 on a grid and 2 on a mesh");
  } else if (on_meshes) {
    command.Add("--snap RADIUS", &snap, "Move a position onto the mesh from this far")
        .Default("2")
        .OnlyFor(MapKind::kMesh);
  }
  if (on_grids) command.Add("--world", &world, world_help);
  AddField(command, "--min-version N", &group, &v1::Group::set_min_version,
           "Wait briefly for this version");
  AddField(command, "--map-uid N", &group, &v1::Group::set_map_uid,
           "Fail unless the map has this uid")
      .Range(1, kLargestWhole);
}

absl::StatusOr<Target> TargetFlags::Open(const Client& client, bool lasting) const {
  MAPS_ASSIGN_OR_RETURN(const OpenedMap map,
                        OpenMap(client, group.map(), {group.min_version(), lasting, no_links}));
  const MapKind kind = KindOf(map.info);
  if (!(kind == MapKind::kMesh ? on_meshes : on_grids)) {
    return absl::UnimplementedError(
        fmt::format("'{}' is a {}, and this command is for {}{}", group.map(),
                    on_grids ? "mesh" : "grid", on_grids ? "grids" : "meshes",
                    instead.empty() ? "" : fmt::format("; try 'wayline {}'", instead)));
  }
  if (declared_in != nullptr) MAPS_RETURN_IF_ERROR(declared_in->CheckFlagsSuit(kind, group.map()));
  const Positions::Unit unit = world ? Positions::Unit::kWorld : Positions::Unit::kCells;
  Target target{map.client, map.info, Positions(map.info.layout(), unit), group};
  // The placement is that map's.
  if (world && group.map_uid() == 0) target.group.set_map_uid(map.info.uid());
  FitProfile(map.client.options().features, *target.group.mutable_profile());
  if (snap) MAPS_RETURN_IF_ERROR(SetSnap(*snap, kind, target.group));
  MAPS_ASSIGN_OR_RETURN(target.avoid, target.positions.ParseAll(avoid));
  return target;
}

}  // namespace wayline::cli
