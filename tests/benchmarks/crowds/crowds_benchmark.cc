// The figures of docs/crowds.md, in process: crowds_benchmark [SEEDS]

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <vector>

#include "tests/unit/crowds/scenes.h"

namespace wayline::server {
namespace {

void PrintCollisions(const CrowdGame::Tally& tally) {
  fmt::print("{:>12.3f}%{:>10.1e}{:>10.1e}\n", 100.0 * tally.overlapping_steps / tally.steps,
             tally.deepest_overlap, tally.deepest_in_wall);
}

// The map grows with the crowd, and trips stay as long, so only the number of units changes.
void MeasureTicks(int units) {
  constexpr double kCellsPerUnit = 6.4;
  constexpr int kTicks = 60;
  const int side = static_cast<int>(std::sqrt(units * kCellsPerUnit));
  const ScenePtr scene = Scattered({.units = units, .side = side, .farthest_goal = 60}, 1);
  CrowdGame& game = scene->game;
  double routing = 0;
  for (int ticks = 0; ticks < kTicks && game.tally.routes < 0.98 * units; ++ticks) {
    game.Tick();
    routing = game.tally.cpu_seconds;
  }
  std::vector<double> micros;
  for (int tick = 0; tick < kTicks; ++tick) {
    const double before = game.tally.cpu_seconds;
    game.Tick();
    micros.push_back(1e6 * (game.tally.cpu_seconds - before) / units);
  }
  std::ranges::sort(micros);
  fmt::print("{:>6}{:>12.2f}{:>12.2f}{:>12.1f}{:>12}", units, micros[kTicks / 2], micros.back(),
             1e6 * routing / units, game.memory.states()[0]->bytes() / units);
  PrintCollisions(game.tally);
}

void MeasureJam(const char* name, int seeds, const std::function<ScenePtr(int seed)>& make,
                double (CrowdGame::*run)(double) = &CrowdGame::RunUntilAllLeave) {
  std::vector<double> seconds;
  CrowdGame::Tally all;
  for (int seed = 0; seed < seeds; ++seed) {
    const ScenePtr scene = make(seed);
    scene->game.tally = all;
    seconds.push_back((scene->game.*run)(300));
    all = scene->game.tally;
  }
  std::ranges::sort(seconds);
  fmt::print("{:<46}{:>10.1f}{:>10.1f}{:>9.2f}", name, seconds[seeds / 2], seconds.back(),
             1e6 * all.cpu_seconds / all.steps);
  PrintCollisions(all);
}

void Run(int seeds) {
  fmt::print("CPU for each unit and tick, on random trips among scattered walls\n");
  fmt::print("{:>6}{:>12}{:>12}{:>12}{:>12}{:>13}{:>10}{:>10}\n", "units", "median us", "worst us",
             "to set out", "bytes kept", "overlapping", "deepest", "in wall");
  for (const int units : {1000, 3000, 10'000}) MeasureTicks(units);

  fmt::print("\n{:<46}{:>10}{:>10}{:>9}{:>13}{:>10}{:>10}\n", "Game time until all are there",
             "median s", "worst s", "mean us", "overlapping", "deepest", "in wall");
  MeasureJam("2 swap through a door", seeds, [](int seed) { return Door(2, seed); });
  MeasureJam("30 swap through a door", seeds, [](int seed) { return Door(30, seed); });
  MeasureJam("100 cross a circle", seeds, [](int seed) { return Circle(100, seed); });
  MeasureJam("192 meet in a corridor", seeds, [](int seed) { return Corridor(192, seed); });
  MeasureJam("200 leave by a three-cell gap", seeds, [](int seed) { return Room(200, 3, seed); });
  MeasureJam("200 leave by a six-cell gap", seeds, [](int seed) { return Room(200, 6, seed); });
  MeasureJam(
      "200 of mixed sizes pass that gap and settle", seeds,
      [](int seed) { return Gathering(200, seed); }, &CrowdGame::RunUntilAllArrive);
}

}  // namespace
}  // namespace wayline::server

int main(int argc, char** argv) {
  wayline::server::Run(argc > 1 ? std::max(std::atoi(argv[1]), 1) : 10);
}
