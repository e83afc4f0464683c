// A query's result as a JSON row, and as text for people.
#pragma once

#include <string>

#include "client/common/output.h"
#include "client/common/positions.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::cli {

// A row has every key of its `kind`, also when the result is an error. `query` is the one that was
// asked, if it is at hand.
Json ResultJson(v1::Query::KindCase kind, const v1::Result& result, const Positions& positions,
                const v1::Query* query = nullptr);
Json ExplanationJson(const v1::PathAnswer& path, const v1::ExplainAnswer& explanation);

// One line, without timing or lists of positions.
std::string ResultHeadline(const v1::Result& result, const Positions& positions);
// The same with those lists.
std::string ResultLine(const v1::Result& result, const Positions& positions);

// The answer's first line, then `why` if there is one, then the details that a single query has
// room for.
std::string ResultReport(const v1::Result& result, const Positions& positions,
                         const std::string& why = "");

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
