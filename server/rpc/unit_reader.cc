#include "server/rpc/unit_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wayline::server {
namespace {

template <typename T>
using List = google::protobuf::RepeatedField<T>;

// Checks the lengths of a query's parallel lists against the number of its units.
class UnitLists {
 public:
  UnitLists(int units, std::size_t most, FieldReader& read) : units_(units), read_(read) {
    if (std::cmp_greater(units, most)) {
      read.Refuse(fmt::format("the query has {} units, but the limit is {}", units, most));
    }
  }

  template <typename T>
  void Require(const List<T>& list, std::string_view field, int each = 1) {
    if (list.size() == std::int64_t{units_} * each) return;
    read_.Refuse(fmt::format("`{}` has {} entries, but must have {} for each of {} units", field,
                             list.size(), each, units_));
  }
  template <typename T>
  void Allow(const List<T>& list, std::string_view field, int each = 1) {
    if (!list.empty()) Require(list, field, each);
  }

 private:
  int units_;
  FieldReader& read_;
};

// An entry of an optional list.
template <typename T>
T EntryOr0(const List<T>& list, int index) {
  return list.empty() ? T() : list[index];
}

void RefusePathOptions(const Group& group, FieldReader& read) {
  if (group.options != PathOptions() || !group.asks_for_auto()) {
    read.Note(absl::UnimplementedError(
        "squads, plans and crowds take no algorithm or path options; give them a group without"));
  }
}

// Numbers the different pairs of a profile and a size as they come, after the group's own.
class KindTable {
 public:
  KindTable(const v1::GridUnits& units, const Group& group, FieldReader& read)
      : profiles_{group.profile}, keys_{{0, group.profile.size}}, read_(read) {
    if (std::cmp_greater(units.profiles_size(), kMaxUnitKinds)) {
      RefuseTooMany();
      return;
    }
    for (const v1::Profile& profile : units.profiles()) {
      profiles_.push_back(read.Take(FromProto(profile)));
      profiles_.back().takes_links = group.features.links;
    }
  }

  int KindOf(std::uint32_t number, std::uint32_t size) {
    if (number >= profiles_.size()) {
      read_.Refuse(fmt::format("a unit has the profile number {}, but `profiles` has {}", number,
                               profiles_.size() - 1));
      return 0;
    }
    if (size > kMaxUnitSize) {
      read_.Refuse(fmt::format("a unit's size is {}, but must be 1 to {}", size, kMaxUnitSize));
      return 0;
    }
    const std::pair key(number, size == 0 ? profiles_[number].size : static_cast<int>(size));
    const int kind = std::ranges::find(keys_, key) - keys_.begin();
    if (kind == std::ssize(keys_)) keys_.push_back(key);
    if (keys_.size() > kMaxUnitKinds) RefuseTooMany();
    return kind;
  }

  std::vector<Profile> OtherKinds() const {
    std::vector<Profile> kinds;
    for (const auto& [number, size] : std::span(keys_).subspan(1)) {
      kinds.emplace_back(profiles_[number]).size = size;
    }
    return kinds;
  }

 private:
  void RefuseTooMany() {
    read_.Refuse(fmt::format(
        "the units have more pairs of a profile and a size than the limit of {}", kMaxUnitKinds));
  }

  std::vector<Profile> profiles_;
  std::vector<std::pair<std::uint32_t, int>> keys_;
  FieldReader& read_;
};

template <typename Question>
WithKinds<Question> ReadGridUnits(const v1::GridUnits& units, const Group& group,
                                  FieldReader& read) {
  RefusePathOptions(group, read);
  const int count = units.xy_size() / 2;
  UnitLists lists(count, kMaxGridUnits, read);
  lists.Require(units.xy(), "xy", 2);
  lists.Allow(units.floors(), "floors");
  if (!units.goals_xy().empty() || !units.goals_floors().empty()) {
    lists.Require(units.goals_xy(), "goals_xy", 2);
  }
  lists.Allow(units.goals_floors(), "goals_floors");
  lists.Allow(units.idle(), "idle");
  lists.Allow(units.fixed(), "fixed");
  lists.Allow(units.sizes_cells(), "sizes_cells");
  lists.Allow(units.profile_numbers(), "profile_numbers");
  KindTable kinds(units, group, read);
  if (!read.fault().ok()) return {};

  const auto position = [&](const PackedCells& xy, const PackedCells& floors, int i) {
    return read.Position(Place{{xy[2 * i], xy[2 * i + 1]}, EntryOr0(floors, i)});
  };
  WithKinds<Question> out;
  out.question.units.resize(count);
  for (int i = 0; i < count && read.fault().ok(); ++i) {
    GridUnit& unit = out.question.units[i];
    unit.cell = position(units.xy(), units.floors(), i);
    if (!units.goals_xy().empty() && !EntryOr0(units.idle(), i)) {
      unit.goal = position(units.goals_xy(), units.goals_floors(), i);
    }
    unit.fixed = EntryOr0(units.fixed(), i);
    unit.kind =
        kinds.KindOf(EntryOr0(units.profile_numbers(), i), EntryOr0(units.sizes_cells(), i));
  }
  if (!read.fault().ok()) return {};
  out.other_kinds = kinds.OtherKinds();
  return out;
}

void CheckCrowdLists(const v1::CrowdQuery& crowd, bool on_mesh, FieldReader& read) {
  UnitLists lists(crowd.ids_size(), kMaxCrowdUnits, read);
  if (on_mesh) {
    if (crowd.xy_size() + crowd.floors_size() + crowd.goals_xy_size() + crowd.goals_floors_size() >
        0) {
      read.Refuse("the crowd has positions both for a grid and for a mesh");
    }
    lists.Require(crowd.xyz(), "xyz", 3);
    lists.Allow(crowd.goals_xyz(), "goals_xyz", 3);
  } else {
    lists.Require(crowd.xy(), "xy", 2);
    lists.Allow(crowd.floors(), "floors");
    if (!crowd.goals_xy().empty() || !crowd.goals_floors().empty()) {
      lists.Require(crowd.goals_xy(), "goals_xy", 2);
    }
    lists.Allow(crowd.goals_floors(), "goals_floors");
  }
  lists.Allow(crowd.velocities(), "velocities", 2);
  lists.Require(crowd.radii(), "radii");
  lists.Require(crowd.max_speeds(), "max_speeds");
  lists.Allow(crowd.priorities(), "priorities");
  lists.Allow(crowd.idle(), "idle");
}

// From whichever of the two kinds of list is there.
Spot SpotAt(const List<double>& xy, const PackedCells& floors, const List<double>& xyz, int i) {
  if (!xyz.empty()) return {{xyz[3 * i], xyz[3 * i + 2]}, xyz[3 * i + 1]};
  return {{xy[2 * i], xy[2 * i + 1]}, static_cast<double>(EntryOr0(floors, i))};
}

}  // namespace

WithKinds<SquadQuery> ReadSquad(const v1::SquadQuery& squad, const Group& group,
                                FieldReader& read) {
  auto out = ReadGridUnits<SquadQuery>(squad.units(), group, read);
  const int count = std::ssize(out.question.units);
  UnitLists lists(count, kMaxGridUnits, read);
  lists.Require(squad.ids(), "ids");
  lists.Allow(squad.ticks_per_step(), "ticks_per_step");
  lists.Allow(squad.priorities(), "priorities");
  for (int i = 0; i < count && read.fault().ok(); ++i) {
    GridUnit& unit = out.question.units[i];
    const std::uint32_t ticks = EntryOr0(squad.ticks_per_step(), i);
    read.Amount(ticks, "a unit's ticks_per_step", kMaxTicksPerStep);
    unit.id = squad.ids(i);
    unit.ticks_per_step = std::max(1, static_cast<int>(ticks));
    unit.priority = EntryOr0(squad.priorities(), i);
  }
  return out;
}

WithKinds<PlanQuery> ReadPlan(const v1::PlanQuery& plan, const Group& group, FieldReader& read) {
  auto out = ReadGridUnits<PlanQuery>(plan.units(), group, read);
  const std::chrono::milliseconds budget(plan.budget_ms());
  if (budget >= read.limits().max_search_time) {
    read.Refuse(fmt::format("the plan's budget is {} ms, but must be under {} (--max-search-ms)",
                            budget.count(), read.limits().max_search_time.count()));
  }
  if (plan.budget_ms() > 0) out.question.budget = budget;
  out.question.seed = plan.seed();
  return out;
}

CrowdTick ReadCrowd(const v1::CrowdQuery& crowd, const Group& group, FieldReader& read) {
  RefusePathOptions(group, read);
  CrowdTick out = {{crowd.seconds()}, !crowd.xyz().empty() || !crowd.goals_xyz().empty()};
  CheckCrowdLists(crowd, out.on_mesh, read);
  if (!read.fault().ok()) return out;
  const bool has_goals = !crowd.goals_xy().empty() || !crowd.goals_xyz().empty();
  out.question.units.resize(crowd.ids_size());
  for (int i = 0; i < crowd.ids_size(); ++i) {
    CrowdUnit& unit = out.question.units[i];
    unit.id = crowd.ids(i);
    unit.position = SpotAt(crowd.xy(), crowd.floors(), crowd.xyz(), i);
    if (has_goals && !EntryOr0(crowd.idle(), i)) {
      unit.goal = SpotAt(crowd.goals_xy(), crowd.goals_floors(), crowd.goals_xyz(), i);
    }
    unit.velocity = {EntryOr0(crowd.velocities(), 2 * i), EntryOr0(crowd.velocities(), 2 * i + 1)};
    unit.radius = crowd.radii(i);
    unit.max_speed = crowd.max_speeds(i);
    unit.priority = EntryOr0(crowd.priorities(), i);
  }
  return out;
}

std::size_t BytesOfUnits(const v1::Query& query) {
  if (query.has_crowd()) return query.crowd().ids_size() * sizeof(CrowdUnit);
  if (!query.has_squad() && !query.has_plan()) return 0;
  const v1::GridUnits& units = query.has_squad() ? query.squad().units() : query.plan().units();
  return units.xy_size() / 2 * sizeof(GridUnit) + kMaxUnitKinds * sizeof(Profile);
}

}  // namespace wayline::server
