#pragma once

#include <map>
#include <set>
#include <string>

#include "absl/status/status.h"
#include "maps/formats/source.h"
#include "maps/formats/tiled/traits.h"

namespace wayline::maps {

// The defaults of custom classes. Tiled saves them in its project file, and not in the map. That
// file is the one given with --project, or else the nearest in the map's folder or above it.
class ClassDefaults {
 public:
  explicit ClassDefaults(const Source& source);

  // `traits`, with its classes filling in what it leaves unsaid. Opens the project at first need.
  Traits Complete(const Traits& traits);

  // An error if the project could not be read.
  const absl::Status& status() const { return status_; }

  // For the rule: where defaults came from, and which were not found. Empty if none were needed.
  std::string Describe() const;

 private:
  const Traits* Find(const std::string& name);
  absl::Status Load();

  const Source& source_;
  bool loaded_ = false;
  absl::Status status_;
  std::string file_;  // Empty if there is none.
  std::map<std::string, Traits> classes_;
  bool used_ = false;
  std::set<std::string> missing_;
};

}  // namespace wayline::maps
