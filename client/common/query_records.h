// The lines of `wayline watch --json` and of a server's slow-query log: a QueryRecord each, in
// protobuf's JSON form.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "wayline/v1/watch.pb.h"

namespace wayline::cli {

absl::StatusOr<std::string> FormatRecord(const v1::QueryRecord& record);
// Its request holds exactly one query.
absl::StatusOr<v1::QueryRecord> ParseRecord(std::string_view line);

}  // namespace wayline::cli
