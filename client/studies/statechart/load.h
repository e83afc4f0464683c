#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/studies/statechart/chart.h"

namespace wayline::studies::statechart {

// The names that a game offers to its charts.
struct Vocabulary {
  struct Range {
    double min = 0;
    double max = 0;
  };
  struct Word {
    std::string name;
    std::optional<Range> argument;  // Set if it takes a number, as in `chance(0.5)`.
  };

  std::vector<Word> conditions;     // For cond="...".
  std::vector<Word> actions;        // For <script>.
  std::vector<Word> delays;         // For delayexpr="...". They take no number.
  std::vector<std::string> events;  // Those that the game sends.
};

inline constexpr std::size_t kMaxChartBytes = 1 << 20;
inline constexpr int kMaxStates = 1000;
inline constexpr int kMaxNesting = 32;  // Of elements, and of a condition's brackets.

using ChartPtr = std::shared_ptr<const Chart>;

// Reads the subset of SCXML that docs/statecharts.md describes, in UTF-8. Anything else is refused
// with kInvalidArgument and a message that begins "FILE:LINE: ".
absl::StatusOr<ChartPtr> LoadChart(std::string_view scxml, std::string_view file,
                                   const Vocabulary& vocabulary);
absl::StatusOr<ChartPtr> LoadChartFile(const std::string& path, const Vocabulary& vocabulary);

}  // namespace wayline::studies::statechart
