#include "tests/benchmarks/search/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <random>

#include "absl/flags/parse.h"
#include "absl/flags/usage.h"
#include "absl/strings/numbers.h"
#include "maps/formats/read.h"
#include "maps/generate/generate.h"
#include "tests/benchmarks/search/boost_astar.h"

namespace wayline::server {
namespace {

absl::StatusOr<maps::GridMap> ReadOrGenerate(const std::string& name) {
  const std::size_t colon = name.find(':');
  if (int side = 0; colon != std::string::npos && absl::SimpleAtoi(name.substr(colon + 1), &side)) {
    return maps::GenerateMap({.kind = name.substr(0, colon), .width = side, .height = side});
  }
  absl::StatusOr<maps::ImportedMap> imported = maps::ReadMapFile(name);
  if (!imported.ok()) return imported.status();
  return std::move(imported->map);
}

void SpreadMud(maps::GridMap& map) {
  constexpr int kPatches = 40;
  constexpr int kPatchSide = 10;
  const auto mud = static_cast<TerrainId>(map.legend.size());
  map.legend.push_back({.symbol = "%", .cost = 3});
  std::mt19937 random(2);
  for (int patches = 0, draws = 0; patches < kPatches && draws < 1000 * kPatches; ++draws) {
    const int left = static_cast<int>(random() % map.width);
    const int top = static_cast<int>(random() % map.height);
    if (map.legend[map.cells[top * map.width + left]].blocked) continue;
    ++patches;
    for (int y = top; y < std::min(top + kPatchSide, map.height); ++y) {
      for (int x = left; x < std::min(left + kPatchSide, map.width); ++x) {
        if (auto& cell = map.cells[y * map.width + x]; !map.legend[cell].blocked) cell = mud;
      }
    }
  }
}

// "+mud", "+flat" or nothing.
std::string SuffixOf(const std::string& name) {
  return name.ends_with("+mud") ? "+mud" : name.ends_with("+flat") ? "+flat" : "";
}

}  // namespace

int PrintTable(int argc, char** argv, std::string_view heading,
               absl::Status (*print_row)(const std::string& map)) {
  constexpr const char* kUsage =
      "[FLAG]... MAP...\nA MAP is a file, or KIND:SIDE such as maze:512. With +flat after it every "
      "terrain costs 1, and with +mud 40 patches then cost 3.";
  absl::SetProgramUsageMessage(kUsage);
  const std::vector<char*> arguments = absl::ParseCommandLine(argc, argv);
  if (arguments.size() < 2) {
    fmt::print(stderr, "usage: {} {}\n--help lists the flags.\n", arguments[0], kUsage);
    return 2;
  }
  std::string rule = "|";
  for (auto bars = std::ranges::count(heading, '|'); bars > 1; --bars) rule += "---|";
  fmt::print("{}\n{}\n", heading, rule);
  for (const char* name : std::span(arguments).subspan(1)) {
    if (const absl::Status status = print_row(name); !status.ok()) {
      fmt::print(stderr, "{}: {}\n", name, std::string(status.message()));
      return 1;
    }
  }
  return 0;
}

absl::StatusOr<maps::GridMap> LoadMap(const std::string& name) {
  const std::string suffix = SuffixOf(name);
  absl::StatusOr<maps::GridMap> map = ReadOrGenerate(name.substr(0, name.size() - suffix.size()));
  if (!map.ok()) return map;
  if (map->floors > 1 || map->topology != maps::GridMap().topology) {
    return absl::InvalidArgumentError("the yardstick needs one floor of squares");
  }
  if (suffix.empty()) return map;
  for (maps::Terrain& terrain : map->legend) terrain.cost = 1;
  if (suffix == "+mud") SpreadMud(*map);
  return map;
}

std::string ShortName(const std::string& name) {
  const std::string suffix = SuffixOf(name);
  return std::filesystem::path(name.substr(0, name.size() - suffix.size())).stem().string() +
         suffix;
}

std::vector<PathQuery> DrawTrips(const MapView& view, std::size_t count, int within) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  std::vector<PathQuery> trips;
  for (std::size_t draws = 0; trips.size() < count; ++draws) {
    if (draws > 10'000 * count) return {};
    const Cell start = {below(view.width()), below(view.height())};
    const Cell goal =
        within == 0 ? Cell{below(view.width()), below(view.height())}
                    : start + Cell{below(2 * within + 1) - within, below(2 * within + 1) - within};
    if (view.open().Test(start) && view.open().TestAnywhere(goal) && view.Reaches(start, goal)) {
      trips.push_back({.start = start, .goals = {goal}});
    }
  }
  return trips;
}

std::size_t UsualTripCount(const MapView& view) {
  return view.width() * std::int64_t{view.height()} < std::int64_t{2000} * 2000 ? 256 : 40;
}

Timing MeasureBoost(const MapView& view, std::span<const PathQuery> trips) {
  BoostAStar boost(view);
  Timing timing;
  const double began = CpuSeconds();
  for (const PathQuery& trip : trips) timing.costs.push_back(boost.Cost(trip.start, trip.goals[0]));
  timing.micros = (CpuSeconds() - began) * 1e6 / trips.size();
  return timing;
}

bool Agree(const Timing& a, const Timing& b) {
  for (std::size_t i = 0; i < std::min(a.costs.size(), b.costs.size()); ++i) {
    if (std::abs(a.costs[i] - b.costs[i]) > 1e-7 * a.costs[i]) return false;
  }
  return true;
}

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::string Figure(double number) {
  if (number == 0 || !std::isfinite(number)) return "-";
  return fmt::format("{:.{}f}", number, number < 9.995 ? 2 : number < 99.95 ? 1 : 0);
}

}  // namespace wayline::server
