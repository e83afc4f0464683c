#pragma once

#include <future>
#include <optional>

#include "client/bench/measurement.h"
#include "wayline/client.h"

namespace wayline::bench {

// Reads the server's own counts of processor time and of answers, at the two ends of a run.
class ServerCpuMeter {
 public:
  // Takes the first reading once `warmup` has passed. The client's calls must give up soon.
  ServerCpuMeter(Client client, Clock::duration warmup);

  // Empty if the server answered nothing, did not reply, or is too old to count its time.
  std::optional<ServerCpu> Finish();

 private:
  struct Reading {
    absl::StatusOr<v1::GetStatusResponse> status;
    Clock::time_point time;
  };

  Reading Read() const { return {client_.GetStatus(), Clock::now()}; }

  const Client client_;
  std::future<Reading> first_;
};

}  // namespace wayline::bench
