#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "maps/formats/source.h"

namespace wayline::maps {

// Makes a map of the numbers in a CSV file or JSON array. Each distinct number is a terrain, and
// is that terrain's name.
class NumberGrid {
 public:
  // The size must have passed Source::CheckSize.
  NumberGrid(const Source& source, int width, int height);

  // Sets the next cell, row by row. `line` is for messages.
  absl::Status Append(double number, int line);

  absl::StatusOr<ImportedMap> Finish(std::string_view format) &&;

 private:
  const Source& source_;
  GridMap map_;
  size_t filled_ = 0;
  std::map<double, std::uint8_t> ids_;
};

}  // namespace wayline::maps
