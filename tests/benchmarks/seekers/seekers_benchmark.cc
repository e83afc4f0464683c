// Has many seekers chase at once on a server of its own, and reports that server's memory.
// Fails if a seeker's state was dropped, or if the server ever took more than 1 GiB.
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <string>

#include "absl/flags/flag.h"
#include "absl/flags/parse.h"
#include "client/studies/chase/chase_simulation.h"
#include "client/studies/common/flood.h"
#include "client/studies/common/random.h"
#include "tests/support/server_process.h"

ABSL_FLAG(std::string, map, "maps/samples/outdoor.json", "A map file");
ABSL_FLAG(std::string, algorithm, "aco", "The seekers' algorithm");
ABSL_FLAG(std::uint32_t, seekers, 10'000, "How many chase at once; at most 16,384");

namespace wayline::studies {
namespace {

constexpr int kPatrols = 100;

double PeakResidentMebibytes(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) / 1024;
  }
  throw std::runtime_error("cannot read the server's memory from /proc");
}

// The seekers share a few patrols, and each starts from its own cell.
std::vector<Course> ManyCourses(const Client& client, const Board& board) {
  const std::vector<Course> patrols = PlanCourses(client, board, {.runs = kPatrols}).value();
  const std::vector<Cell> region = SplitByMainRegion(board, board.OpenCells()).inside;
  Random random(1);
  std::vector<Course> courses(absl::GetFlag(FLAGS_seekers));
  for (Course& course : courses) {
    course = {region[random.Below(region.size())], patrols[random.Below(kPatrols)].patrol};
  }
  return courses;
}

bool Run() {
  const test::ServerProcess server;
  const test::ProgramResult put = server.Cli({"map", "put", "field", absl::GetFlag(FLAGS_map)});
  if (put.exit_status != 0) throw std::runtime_error(put.err);
  ClientOptions options = server.options();
  options.batch_timeout = std::chrono::minutes(10);
  const Client client = test::ServerProcess::Connect(options);
  const BoardPtr board = ReadBoard(client, "field").value();

  ChaseSimulation simulation(client, board, {{absl::GetFlag(FLAGS_algorithm)}},
                             ManyCourses(client, *board));
  while (!simulation.done()) {
    if (const absl::Status status = simulation.Step(); !status.ok()) {
      throw std::runtime_error(status.ToString());
    }
  }

  const std::vector<v1::SeekerInfo> seekers = client.ListSeekers("field").value();
  Summary kibibytes;
  std::uint64_t queries = 0;
  for (const v1::SeekerInfo& seeker : seekers) {
    kibibytes.Add(seeker.state_bytes() / 1024.0);
    queries += seeker.queries();
  }
  const std::vector<Chase>& chases = simulation.chases();
  std::uint64_t plans = 0;
  for (const Chase& chase : chases) plans += 1 + chase.replan_us.count();
  const double peak = PeakResidentMebibytes(server.pid());
  fmt::print("{} x {} map; {} of {} seekers caught their target, in {} plans\n", board->width(),
             board->height(), std::ranges::count_if(chases, &Chase::caught), chases.size(), plans);
  fmt::print("{} seekers held: {:.1f} KiB each, {:.1f} KiB at most, {:.0f} MiB in all\n",
             seekers.size(), kibibytes.mean(), kibibytes.max(),
             kibibytes.mean() * seekers.size() / 1024);
  fmt::print("the server's peak resident memory: {:.0f} MiB\n", peak);
  return seekers.size() == chases.size() && queries == plans && peak <= 1024;
}

}  // namespace
}  // namespace wayline::studies

int main(int argc, char** argv) {
  absl::ParseCommandLine(argc, argv);
  setenv("WAYLINE_BIN", WAYLINE_BIN, /*replace=*/0);
  try {
    if (wayline::studies::Run()) return 0;
    fmt::print(stderr, "state was dropped, or the server took more than 1 GiB\n");
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
  return 1;
}
