#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "server/agents/squads/plan.h"
#include "server/agents/squads/squad.h"
#include "tests/support/oracle.h"

namespace wayline::server {

// Judges moves by the rules as they are worded, cell by cell. It shares no code with the server.
class Referee {
 public:
  Referee(const AsciiMap& map, const std::vector<Profile>& profiles);

  const Oracle& oracle(int kind) const { return oracles_[kind]; }
  std::vector<Cell> Covered(int kind, Cell position) const;
  // Whether a unit waits, or takes one legal step or link.
  bool IsLegal(int kind, Cell from, Cell to) const;
  // Two units that overlap at the start may go on overlapping.
  testing::AssertionResult Allows(const std::vector<GridUnit>& units,
                                  const std::vector<Cell>& after) const;

 private:
  // The cell that a unit which moves as given takes this cell of its own to.
  Cell Carried(Cell cell, Cell from, Cell to) const;

  ContentPtr content_;
  Geometry geometry_;
  std::vector<Profile> profiles_;
  std::vector<Oracle> oracles_;
};

// A game that owns a map and some units, and has every answer judged.
class Skirmish {
 public:
  explicit Skirmish(AsciiMap drawn, std::vector<Profile> kinds = {{}});

  // Gives it the next id.
  GridUnit& Add(Cell cell, std::optional<Cell> goal = {}, int kind = 0);
  void Edit(Cell cell, TerrainId terrain);
  void Forget() { seeker_ = {}; }

  // Moves the units.
  SquadAnswer Tick();
  bool AllAtGoals() const;
  // Ticks until they are, and returns how many that took, or `limit` + 1.
  int TicksToGoals(int limit);
  PlanAnswer Plan(PlanQuery query = {});

  const Referee& referee() const { return referee_; }
  const SeekerMemory& seeker() const { return seeker_; }

  AsciiMap map;
  std::vector<GridUnit> units;
  Pacer* pacer = nullptr;
  std::uint64_t max_expansions = 0;
  absl::Status status;  // Of the last query.

 private:
  void Look();

  std::vector<Profile> profiles_;
  Referee referee_;
  std::vector<MapView> views_;
  std::vector<const MapView*> kinds_;
  Workspace workspace_;
  SeekerMemory seeker_;
};

}  // namespace wayline::server
