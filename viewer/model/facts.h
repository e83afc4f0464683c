// A request or a result as the rows of a table.
#pragma once

#include <string>
#include <vector>

#include "wayline/v1/paths.pb.h"

namespace wayline::viewer {

struct Fact {
  std::string name;
  std::string value;

  friend bool operator==(const Fact&, const Fact&) = default;
};

// Options left at their defaults are left out.
std::vector<Fact> RequestFacts(const v1::Group& request);
std::vector<Fact> ResultFacts(const v1::Result& result);

}  // namespace wayline::viewer
