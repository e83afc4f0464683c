// The protocol's errors as statuses, and its enums as the words that the command line uses.
#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/queries.pb.h"

namespace wayline {

absl::Status ToStatus(const v1::Error& error);
// OK for every answer, also for "there is no path".
absl::Status StatusOf(const v1::Result& result);
// With the stable `reason` that the protocol gives this code.
v1::Error ToError(const absl::Status& status);

// "found", "partial" or "none".
std::string_view NameOf(v1::Outcome outcome);
// "unreachable", "start_blocked" and so on; empty for REASON_UNSPECIFIED.
std::string_view NameOf(v1::Reason reason);
// "none", "building", "ready" or "over_budget".
std::string_view NameOf(v1::IndexState state);
// "square-grid", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q" or "mesh".
std::string_view NameOf(v1::Topology topology);
// "overlaps", "repeated_id" and so on.
std::string_view NameOf(v1::UnitReason reason);
// "found", "impossible" or "out_of_budget".
std::string_view NameOf(v1::PlanOutcome outcome);
// "moving", "arrived", "idle" or "at_link".
std::string_view NameOf(v1::DiscState state);
// "obstacles", "unit_size" and so on; empty for CAUSE_UNSPECIFIED.
std::string_view NameOf(v1::Cause cause);

}  // namespace wayline
