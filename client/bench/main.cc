#include <sys/prctl.h>

#include "absl/strings/str_join.h"
#include "client/bench/benchmark.h"
#include "client/common/text.h"
#include "maps/formats/status_macros.h"

namespace wayline::bench {
namespace {

absl::Status Run(const Options& options) {
  MAPS_RETURN_IF_ERROR(options.Check());
  // By default the kernel may wake the sender 50 us late, which would count as latency.
  prctl(PR_SET_TIMERSLACK, 1000);

  MAPS_ASSIGN_OR_RETURN(const Findings findings, RunBenchmark(options));
  options.json ? cli::PrintJson(FindingsJson(findings)) : cli::Print(FindingsText(findings));
  if (!options.out.empty()) {
    MAPS_RETURN_IF_ERROR(studies::WriteReport(FindingsReport(findings), options.out));
  }
  if (findings.missed.empty()) return absl::OkStatus();
  return absl::AbortedError(Printable(absl::StrJoin(findings.missed, "; ")));
}

}  // namespace
}  // namespace wayline::bench

int main(int argc, char** argv) {
  wayline::bench::Options options;
  wayline::cli::Command program("wayline-bench",
                                "Load a Wayline server, and report its throughput and latency.");
  options.Declare(program);
  program.OnRun([&] { return wayline::bench::Run(options); });
  return program.Main(argc, argv, WAYLINE_VERSION);
}
