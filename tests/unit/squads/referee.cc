#include "tests/unit/squads/referee.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>
#include <utility>

namespace wayline::server {

Referee::Referee(const AsciiMap& map, const std::vector<Profile>& profiles)
    : content_(map.content()), geometry_(content_->topology()), profiles_(profiles) {
  for (const Profile& profile : profiles) oracles_.emplace_back(map, profile);
}

std::vector<Cell> Referee::Covered(int kind, Cell position) const {
  const int size = profiles_[kind].size;
  const int first = geometry_.hex() ? 1 - size : 0;
  std::vector<Cell> cells;
  for (int y = first; y < size; ++y) {
    for (int x = first; x < size; ++x) {
      const Cell cell = position + Cell{x, y};
      if (!geometry_.hex() || geometry_.Steps(position, cell) < size) cells.push_back(cell);
    }
  }
  return cells;
}

bool Referee::IsLegal(int kind, Cell from, Cell to) const {
  if (from == to) return true;
  if (!oracles_[kind].Fits(from) || !oracles_[kind].Fits(to)) return false;
  bool legal = oracles_[kind].StepCost(from, to).has_value();
  const Profile& profile = profiles_[kind];
  if (legal || !profile.takes_links) return legal;
  content_->links().ForEach([&](const LinkPtr& link) {
    const bool joins = (link->from == from && link->to == to) ||
                       (link->two_way && link->from == to && link->to == from);
    legal |= joins && (link->max_size == 0 || profile.size <= link->max_size) &&
             std::ranges::count(profile.without_link_kinds, link->kind) == 0;
  });
  return legal;
}

Cell Referee::Carried(Cell cell, Cell from, Cell to) const {
  const Cell plain = cell + (to - from);
  if (!geometry_.hex() || from == to || cell == from) return plain;
  for (const Cell nudge : {Cell{0, 0}, Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}) {
    const Cell carried = plain + nudge;
    if (carried != to && geometry_.SameWay(from, cell, to, carried) &&
        std::abs(geometry_.Length(from, cell) - geometry_.Length(to, carried)) < 1e-6) {
      return carried;
    }
  }
  ADD_FAILURE() << "no hex lies where this one is carried";
  return plain;
}

testing::AssertionResult Referee::Allows(const std::vector<GridUnit>& units,
                                         const std::vector<Cell>& after) const {
  if (after.size() != units.size()) return testing::AssertionFailure() << "a cell is missing";
  using Key = std::array<int, 4>;
  std::map<Key, std::vector<std::size_t>> starts;
  std::map<Key, std::vector<std::size_t>> uses;  // Of cells, corners, and ways between two cells.
  for (std::size_t i = 0; i < units.size(); ++i) {
    const GridUnit& unit = units[i];
    if (!IsLegal(unit.kind, unit.cell, after[i]) || (unit.fixed && after[i] != unit.cell)) {
      return testing::AssertionFailure() << "unit " << i << " makes an illegal move";
    }
    for (const Cell a : Covered(unit.kind, unit.cell)) {
      const Cell b = Carried(a, unit.cell, after[i]);
      starts[{a.x, a.y}].push_back(i);
      uses[{b.x, b.y, b.x, b.y}].push_back(i);
      if (a == b) continue;
      const bool diagonal = !geometry_.hex() && std::abs(a.x - b.x) * std::abs(a.y - b.y) == 1;
      uses[diagonal ? Key{-1, -1, a.x + b.x, a.y + b.y}
                    : std::min(Key{a.x, a.y, b.x, b.y}, Key{b.x, b.y, a.x, a.y})]
          .push_back(i);
    }
  }
  std::set<std::pair<std::size_t, std::size_t>> excused;
  for (const auto& [cell, users] : starts) {
    for (std::size_t b = 1; b < users.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) excused.emplace(users[a], users[b]);
    }
  }
  for (const auto& [key, users] : uses) {
    for (std::size_t b = 1; b < users.size(); ++b) {
      for (std::size_t a = 0; a < b; ++a) {
        if (users[a] == users[b] || excused.contains({users[a], users[b]})) continue;
        return testing::AssertionFailure() << "units " << users[a] << " and " << users[b]
                                           << " collide at " << testing::PrintToString(key);
      }
    }
  }
  return testing::AssertionSuccess();
}

Skirmish::Skirmish(AsciiMap drawn, std::vector<Profile> kinds)
    : map(std::move(drawn)), profiles_(std::move(kinds)), referee_(map, profiles_) {
  Look();
}

GridUnit& Skirmish::Add(Cell cell, std::optional<Cell> goal, int kind) {
  const std::uint64_t id = units.empty() ? 1 : units.back().id + 1;
  return units.emplace_back(GridUnit{.id = id, .cell = cell, .goal = goal, .kind = kind});
}

void Skirmish::Edit(Cell cell, TerrainId terrain) {
  map.Set(cell, terrain);
  referee_ = Referee(map, profiles_);
  Look();
}

void Skirmish::Look() {
  views_.clear();
  kinds_.clear();
  for (const Profile& profile : profiles_) views_.push_back(map.View(profile));
  for (const MapView& view : views_) kinds_.push_back(&view);
}

SquadAnswer Skirmish::Tick() {
  SearchContext context = {workspace_, Budget(0, pacer), &seeker_};
  absl::StatusOr<SquadAnswer> answer = MoveSquad(kinds_, {units}, context);
  if (!(status = answer.status()).ok()) return {};
  EXPECT_TRUE(referee_.Allows(units, answer->cells));
  for (std::size_t i = 0; i < units.size(); ++i) units[i].cell = answer->cells[i];
  return *std::move(answer);
}

bool Skirmish::AllAtGoals() const {
  return std::ranges::all_of(
      units, [](const GridUnit& unit) { return !unit.goal || unit.cell == *unit.goal; });
}

int Skirmish::TicksToGoals(int limit) {
  int ticks = 0;
  for (; ticks <= limit && !AllAtGoals(); ++ticks) Tick();
  return ticks;
}

PlanAnswer Skirmish::Plan(PlanQuery query) {
  query.units = units;
  SearchContext context = {workspace_, Budget(max_expansions, pacer)};
  absl::StatusOr<PlanAnswer> answer = PlanRoutes(kinds_, query, context);
  if (!(status = answer.status()).ok()) return {};
  if (answer->outcome != Outcome::kFound) return *answer;

  std::uint64_t sum = 0;
  std::size_t longest = 0;
  for (std::size_t i = 0; i < units.size(); ++i) {
    const std::vector<Cell>& path = answer->paths.at(i);
    EXPECT_EQ(path.front(), units[i].cell);
    if (units[i].goal && !units[i].fixed && answer->problems[i] == UnitProblem::kNone) {
      EXPECT_EQ(path.back(), *units[i].goal);
    }
    EXPECT_TRUE(path.size() == 1 || path.back() != path[path.size() - 2]) << "it waits at its end";
    sum += path.size() - 1;
    longest = std::max(longest, path.size());
  }
  EXPECT_EQ(answer->sum_of_ticks, sum);
  EXPECT_LE(answer->lower_bound, sum);
  std::vector<GridUnit> playing = units;
  for (std::size_t tick = 1; tick < longest; ++tick) {
    std::vector<Cell> after;
    after.reserve(units.size());
    for (const auto& path : answer->paths) after.push_back(path[std::min(tick, path.size() - 1)]);
    EXPECT_TRUE(referee_.Allows(playing, after)) << "on tick " << tick;
    for (std::size_t i = 0; i < units.size(); ++i) playing[i].cell = after[i];
  }
  return *answer;
}

}  // namespace wayline::server
