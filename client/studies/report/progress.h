#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace wayline::studies {

// How a study tells its caller the fraction done, from 0 to 1.
using ProgressCallback = std::function<void(double fraction)>;

// Shows progress on stderr. On a terminal it redraws one bar, and erases it when destroyed. In a
// log it prints a line every two seconds, so a quick run prints nothing.
class ProgressLine {
 public:
  explicit ProgressLine(const std::string& label);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Cheap enough to call for every batch. Not thread-safe.
  void Update(double fraction);

  // Calls Update, so it must not outlive this object.
  ProgressCallback Callback() {
    return [this](double fraction) { Update(fraction); };
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::string label_;
  bool on_terminal_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
};

}  // namespace wayline::studies
