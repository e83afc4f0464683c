#include "wayline/results.h"

#include <span>
#include <string>

namespace wayline {
namespace {

const char* ErrorReason(absl::StatusCode code) {
  switch (code) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kOutOfRange:
      return "invalid";
    case absl::StatusCode::kNotFound:
      return "not_found";
    case absl::StatusCode::kAlreadyExists:
      return "exists";
    case absl::StatusCode::kAborted:
      return "aborted";
    case absl::StatusCode::kUnimplemented:
      return "unsupported";
    case absl::StatusCode::kFailedPrecondition:
      return "version";
    case absl::StatusCode::kDeadlineExceeded:
      return "deadline";
    case absl::StatusCode::kResourceExhausted:
      return "overloaded";
    case absl::StatusCode::kCancelled:
      return "cancelled";
    case absl::StatusCode::kUnavailable:
      return "unavailable";
    case absl::StatusCode::kDataLoss:
      return "damaged";
    case absl::StatusCode::kUnauthenticated:
      return "unauthenticated";
    case absl::StatusCode::kPermissionDenied:
      return "forbidden";
    default:
      return "internal";
  }
}

// `names` has one for each of an enum's values, from 0.
std::string_view NameAt(std::span<const std::string_view> names, int value) {
  return value >= 0 && value < std::ssize(names) ? names[value] : "unknown";
}

}  // namespace

absl::Status ToStatus(const v1::Error& error) {
  const auto code = static_cast<absl::StatusCode>(error.code());
  return {code == absl::StatusCode::kOk ? absl::StatusCode::kUnknown : code, error.message()};
}

absl::Status StatusOf(const v1::Result& result) {
  return result.has_error() ? ToStatus(result.error()) : absl::OkStatus();
}

v1::Error ToError(const absl::Status& status) {
  v1::Error error;
  error.set_code(static_cast<int>(status.code()));
  error.set_reason(ErrorReason(status.code()));
  error.set_message(std::string{status.message()});
  return error;
}

std::string_view NameOf(v1::Outcome outcome) {
  switch (outcome) {
    case v1::OUTCOME_FOUND:
      return "found";
    case v1::OUTCOME_PARTIAL:
      return "partial";
    case v1::OUTCOME_NONE:
      return "none";
    default:
      return "unknown";
  }
}

std::string_view NameOf(v1::Reason reason) {
  switch (reason) {
    case v1::REASON_UNSPECIFIED:
      return "";
    case v1::REASON_OUT_OF_BOUNDS:
      return "out_of_bounds";
    case v1::REASON_START_BLOCKED:
      return "start_blocked";
    case v1::REASON_GOAL_BLOCKED:
      return "goal_blocked";
    case v1::REASON_UNREACHABLE:
      return "unreachable";
    case v1::REASON_BUDGET:
      return "budget";
    case v1::REASON_MAX_COST:
      return "max_cost";
    case v1::REASON_GAVE_UP:
      return "gave_up";
    default:
      return "unknown";
  }
}

std::string_view NameOf(v1::Topology topology) {
  switch (topology) {
    case v1::TOPOLOGY_UNSPECIFIED:
    case v1::TOPOLOGY_SQUARE_GRID:
      return "square-grid";
    case v1::TOPOLOGY_HEX_ODD_R:
      return "hex-odd-r";
    case v1::TOPOLOGY_HEX_EVEN_R:
      return "hex-even-r";
    case v1::TOPOLOGY_HEX_ODD_Q:
      return "hex-odd-q";
    case v1::TOPOLOGY_HEX_EVEN_Q:
      return "hex-even-q";
    case v1::TOPOLOGY_MESH:
      return "mesh";
    default:
      return "unknown";
  }
}

std::string_view NameOf(v1::IndexState state) {
  switch (state) {
    case v1::INDEX_STATE_UNSPECIFIED:
    case v1::INDEX_STATE_NONE:
      return "none";
    case v1::INDEX_STATE_BUILDING:
      return "building";
    case v1::INDEX_STATE_READY:
      return "ready";
    case v1::INDEX_STATE_OVER_BUDGET:
      return "over_budget";
    default:
      return "unknown";
  }
}

std::string_view NameOf(v1::UnitReason reason) {
  constexpr std::string_view kNames[] = {"",
                                         "out_of_bounds",
                                         "start_blocked",
                                         "overlaps",
                                         "repeated_id",
                                         "goal_out_of_bounds",
                                         "goal_blocked",
                                         "unreachable",
                                         "goal_taken",
                                         "bad_number"};
  return NameAt(kNames, reason);
}

std::string_view NameOf(v1::PlanOutcome outcome) {
  constexpr std::string_view kNames[] = {"unknown", "found", "impossible", "out_of_budget"};
  return NameAt(kNames, outcome);
}

std::string_view NameOf(v1::DiscState state) {
  constexpr std::string_view kNames[] = {"unknown", "moving", "arrived", "idle", "at_link"};
  return NameAt(kNames, state);
}

std::string_view NameOf(v1::Cause cause) {
  constexpr std::string_view kNames[] = {"",
                                         "off_the_map",
                                         "obstacles",
                                         "avoided_cells",
                                         "links_ruled_out",
                                         "one_way_links",
                                         "unit_size",
                                         "diagonal_rule",
                                         "blocked_terrain",
                                         "walls"};
  return NameAt(kNames, cause);
}

}  // namespace wayline
