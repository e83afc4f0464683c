#include "client/cli/units/unit_input.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "client/cli/units/crowd_frame.h"
#include "client/common/json_reader.h"
#include "client/common/open_map.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::cli {
namespace {

constexpr int kLeastInt = std::numeric_limits<int>::min();
constexpr int kMostInt = std::numeric_limits<int>::max();
constexpr int kLargestUnit = 32;

bool IsInt(double number) {
  return number == std::trunc(number) && number >= kLeastInt && number <= kMostInt;
}

Vector2 ReadPlace(const JsonReader& unit, const char* key, int& floor) {
  const std::vector<double> numbers = unit.Numbers(key, 2, 3, "[X,Y] or [X,Y,FLOOR]");
  if (IsInt(numbers[2])) {
    floor = static_cast<int>(numbers[2]);
  } else {
    unit.Expect(key, "[X,Y] or [X,Y,FLOOR], with a whole floor");
  }
  return {numbers[0], numbers[1]};
}

Cell ReadCell(const JsonReader& unit, const char* key, const Positions& positions) {
  int floor = 0;
  const auto [x, y] = ReadPlace(unit, key, floor);
  if (positions.in_world()) return WorldToCell(positions.layout(), {x, y}, floor);
  if (IsInt(x) && IsInt(y)) return {static_cast<int>(x), static_cast<int>(y), floor};
  unit.Expect(key, "whole numbers, or with --world");
  return {};
}

// The command's profile, with what the object says in its place.
v1::Profile ReadProfile(const JsonReader& object, const Target& target) {
  object.AllowKeys({"diagonal", "size", "costs", "without_links"});
  v1::Profile profile = target.group.profile();
  if (object.Has("diagonal")) {
    const std::optional<v1::Diagonal> rule = DiagonalNamed(object.Text("diagonal"));
    if (!rule) object.Expect("diagonal", "none, strict, one-side or always");
    profile.set_diagonal(rule.value_or(v1::DIAGONAL_UNSPECIFIED));
  }
  if (object.Has("size")) profile.set_size_cells(object.Whole("size", 1, kLargestUnit, 1));
  if (object.Has("costs")) profile.clear_costs();
  const JsonReader costs = object.Object("costs");
  for (const std::string& terrain : costs.Keys()) {
    if (costs.IsText(terrain.c_str()) && costs.Text(terrain.c_str()) == "blocked") {
      BlockTerrain(profile, terrain);
    } else {
      OverrideCost(profile, terrain, costs.Number(terrain.c_str()));
    }
  }
  if (object.Has("without_links")) profile.clear_without_link_kinds();
  for (const std::string& kind : object.Texts("without_links")) {
    profile.add_without_link_kinds(kind);
  }
  FitProfile(target.client.options().features, profile);
  return profile;
}

std::vector<JsonReader> UnitObjects(const JsonReader& root) {
  if (!root.Has("units")) root.Expect("units", "a list");
  return root.Objects("units", "unit", 0);
}

void ReadOwnKeys(const JsonReader& object, SquadUnit& unit) {
  object.AllowKeys(
      {"id", "cell", "goal", "size", "profile", "fixed", "ticks_per_step", "priority"});
  unit.id = object.Id("id");
  unit.ticks_per_step = object.Whole("ticks_per_step", 1, 1000, 1);
  unit.priority = object.Whole("priority", kLeastInt, kMostInt, 0);
}

void ReadOwnKeys(const JsonReader& object, PlanUnit& /*unit*/) {
  object.AllowKeys({"cell", "goal", "size", "profile", "fixed"});
}

template <typename Unit>
absl::StatusOr<GridUnitList<Unit>> ReadGridUnits(std::string_view json, const Target& target) {
  const JsonReader root(json);
  root.AllowKeys({"units", "profiles"});
  GridUnitList<Unit> list;
  const JsonReader profiles = root.Object("profiles");
  const std::vector<std::string> names = profiles.Keys();
  for (const std::string& name : names) {
    list.profiles.push_back(ReadProfile(profiles.Object(name.c_str()), target));
  }
  for (const JsonReader& object : UnitObjects(root)) {
    Unit& unit = list.units.emplace_back();
    ReadOwnKeys(object, unit);
    unit.cell = ReadCell(object, "cell", target.positions);
    if (object.Has("goal")) unit.goal = ReadCell(object, "goal", target.positions);
    unit.size_cells = object.Whole("size", 1, kLargestUnit, 0);
    unit.fixed = object.Switch("fixed");
    if (!object.Has("profile")) continue;
    const auto named = std::ranges::find(names, object.Text("profile"));
    if (named == names.end()) {
      object.Fail("\"profiles\" has none named " + maps::Quoted(object.Text("profile")));
    }
    unit.profile = named - names.begin() + 1;
  }
  MAPS_RETURN_IF_ERROR(root.status());
  return list;
}

// All but its position and its goal.
template <typename Unit>
Unit ReadCrowdUnit(const JsonReader& object) {
  object.AllowKeys({"id", "position", "velocity", "radius", "max_speed", "goal", "priority"});
  Unit unit;
  unit.id = object.Id("id");
  unit.radius = object.Number("radius");
  unit.max_speed = object.Number("max_speed");
  unit.priority = object.Whole("priority", kLeastInt, kMostInt, 0);
  return unit;
}

CrowdUnit ReadGridDisc(const JsonReader& object, const CrowdFrame& frame) {
  auto unit = ReadCrowdUnit<CrowdUnit>(object);
  unit.position = frame.PositionToServer(ReadPlace(object, "position", unit.floor));
  if (object.Has("goal")) {
    unit.goal = frame.PositionToServer(ReadPlace(object, "goal", unit.goal_floor));
  }
  if (object.Has("velocity")) {
    const std::vector<double> velocity = object.Numbers("velocity", 2, 2, "[X,Y]");
    unit.velocity = frame.VelocityToServer({velocity[0], velocity[1]});
  }
  unit.radius = frame.LengthToServer(unit.radius);
  unit.max_speed = frame.LengthToServer(unit.max_speed);
  return unit;
}

MeshCrowdUnit ReadMeshDisc(const JsonReader& object) {
  const auto point = [&](const char* key) {
    const std::vector<double> numbers = object.Numbers(key, 3, 3, "[X,Y,Z]");
    return Vector3{numbers[0], numbers[1], numbers[2]};
  };
  auto unit = ReadCrowdUnit<MeshCrowdUnit>(object);
  unit.position = point("position");
  if (object.Has("goal")) unit.goal = point("goal");
  if (object.Has("velocity")) {
    const Vector3 velocity = point("velocity");
    unit.velocity = {velocity.x, velocity.z};
  }
  return unit;
}

}  // namespace

absl::StatusOr<GridUnitList<SquadUnit>> ReadSquadUnits(std::string_view json,
                                                       const Target& target) {
  return ReadGridUnits<SquadUnit>(json, target);
}

absl::StatusOr<GridUnitList<PlanUnit>> ReadPlanUnits(std::string_view json, const Target& target) {
  return ReadGridUnits<PlanUnit>(json, target);
}

const char* ProfilesHelp() {
  return R"(Beside "units", "profiles" may name other kinds of unit, each by what differs from )"
         R"(the flags: {"boat": {"diagonal": "none", "size": 2, "costs": {"~": 1, ".": )"
         R"("blocked"}, "without_links": ["ladder"]}}.)";
}

absl::Status AddCrowdTick(std::string_view json, const Target& target, std::string_view seeker,
                          v1::Group& group) {
  const JsonReader root(json);
  root.AllowKeys({"seconds", "units"});
  const double seconds = root.Number("seconds");
  if (target.positions.on_mesh()) {
    std::vector<MeshCrowdUnit> units;
    for (const JsonReader& object : UnitObjects(root)) units.push_back(ReadMeshDisc(object));
    AddMeshCrowd(group, seeker, seconds, units);
  } else {
    const CrowdFrame frame(target.positions);
    std::vector<CrowdUnit> units;
    for (const JsonReader& object : UnitObjects(root)) units.push_back(ReadGridDisc(object, frame));
    AddCrowd(group, seeker, seconds, units);
  }
  return root.status();
}

}  // namespace wayline::cli
