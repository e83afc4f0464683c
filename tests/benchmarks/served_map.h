#pragma once

#include <fmt/core.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "maps/formats/grid_map.h"
#include "tests/support/server_process.h"

namespace wayline::test {

// A server on loopback that holds one map, "m". Its walls are "#", and its ground of cost 1 is ".".
class ServedMap {
 public:
  ServedMap(const maps::GridMap& map, const v1::Lifetime& lifetime,
            const std::vector<std::string>& flags = {})
      : server(flags) {
    std::map<char, double> costs;
    std::string symbols;
    for (const maps::Terrain& terrain : map.legend) {
      const auto other = static_cast<char>('A' + costs.size());
      symbols += terrain.blocked ? '#' : terrain.cost == 1 ? '.' : other;
      if (symbols.back() == other) costs[other] = terrain.cost;
    }
    std::vector<std::string> rows(map.height);
    for (int i = 0; i < map.width * map.height; ++i) rows[i / map.width] += symbols[map.cells[i]];
    PutRows(client, "m", rows, costs, lifetime).value();
  }

  void AwaitIndex() const {
    while (client.GetMap("m").value().index() == v1::INDEX_STATE_BUILDING) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
  }

  // Of all the server's threads.
  double CpuSeconds() const {
    clockid_t clock = 0;
    timespec time = {};
    clock_getcpuclockid(server.pid(), &clock);
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  }

  double PeakResidentMegabytes() const {
    std::ifstream status(fmt::format("/proc/{}/status", server.pid()));
    double kibibytes = 0;
    for (std::string word; status >> word;) {
      if (word == "VmHWM:") status >> kibibytes;
    }
    return kibibytes * 1024 / 1e6;
  }

  ServerProcess server;
  Client client = server.Connect();
};

}  // namespace wayline::test
