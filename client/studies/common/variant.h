#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::studies {

// An algorithm of the service, with its parameters.
struct Variant {
  // "NAME" or "NAME:KEY=VALUE,KEY=VALUE". The server checks the names and the values.
  static absl::StatusOr<Variant> Parse(std::string_view text);

  // As Parse reads it.
  std::string Label() const;
  // The part after the colon.
  std::string Params() const;
  void ApplyTo(v1::Group& group) const;

  bool operator==(const Variant&) const = default;

  std::string algorithm;
  std::map<std::string, std::string> params;
};

// Whether an error rules out one algorithm on this map, and leaves the others worth trying.
inline bool RulesOutVariant(const absl::Status& status) {
  return absl::IsUnimplemented(status) || absl::IsDeadlineExceeded(status);
}

// Names each row that has a `failure`, and its cause.
template <class Row>
absl::Status FailureOfRows(const std::vector<Row>& rows) {
  std::string causes;
  for (const Row& row : rows) {
    if (row.failure.ok()) continue;
    causes += (causes.empty() ? "" : "\n") + row.variant.Label() + " has no result: ";
    causes += std::string{row.failure.message()};
  }
  return causes.empty() ? absl::OkStatus() : absl::UnimplementedError(causes);
}

}  // namespace wayline::studies
