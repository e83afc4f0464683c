// A query's result as a JSON row, and as text for people.
#pragma once

#include <string>

#include "client/common/output.h"
#include "client/common/positions.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::cli {

// A row has every key of its `kind`, also when the result is an error.
Json ResultJson(v1::Query::KindCase kind, const v1::Result& result, const Positions& positions);

// One line, without timing.
std::string ResultLine(const v1::Result& result, const Positions& positions);

// The answer's first line, then the details that a single query has room for.
std::string ResultReport(const v1::Result& result, const Positions& positions);

// Counts a command's results, so that it ends in failure if any was an error.
class Tally {
 public:
  void Add(const v1::Result& result);
  absl::Status status() const;

 private:
  std::uint64_t results_ = 0;
  std::uint64_t errors_ = 0;
  v1::Error first_error_;
};

// A result for a query that could not be sent.
v1::Result FailedResult(const absl::Status& status);

}  // namespace wayline::cli
