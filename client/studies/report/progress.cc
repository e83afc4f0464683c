#include "client/studies/report/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "client/common/text.h"

namespace wayline::studies {
namespace {

constexpr int kBarCells = 24;
constexpr const char* kEraseLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine(const std::string& label)
    : label_(Printable(label)), on_terminal_(isatty(STDERR_FILENO) == 1) {}

ProgressLine::~ProgressLine() {
  if (on_terminal_ && shown_ != started_) std::fputs(kEraseLine, stderr);
}

void ProgressLine::Update(double fraction) {
  const Clock::time_point now = Clock::now();
  if (now - shown_ < std::chrono::milliseconds(on_terminal_ ? 100 : 2000)) return;
  shown_ = now;
  fraction = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const std::string figures = fmt::format("{:3.0f}% after {:.0f} s", 100 * fraction,
                                          std::chrono::duration<double>(now - started_).count());
  const std::string bar(static_cast<std::size_t>(fraction * kBarCells), '#');
  const std::string line =
      on_terminal_ ? fmt::format("{}{} [{:<{}}] {}", kEraseLine, label_, bar, kBarCells, figures)
                   : fmt::format("{}: {}\n", label_, figures);
  std::fputs(line.c_str(), stderr);
}

}  // namespace wayline::studies
