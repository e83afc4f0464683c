#pragma once

#include <cstdint>
#include <optional>

#include "viewer/model/raster.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::viewer {

// The most that the viewer asks a search to record.
inline constexpr std::uint32_t kMaxTraceEvents = 1'000'000;

// A search's open and closed cells at any moment of it.
class TracePlayer {
 public:
  // A player that stood at its end goes to the new end; another keeps its place.
  void Load(v1::Trace trace);

  int size() const { return size_; }
  bool truncated() const { return trace_.truncated(); }
  bool bidirectional() const { return bidirectional_; }

  // The number of events shown.
  int position() const { return static_cast<int>(position_); }
  bool at_end() const { return position() == size_; }
  // The cell of the last event shown.
  std::optional<Cell> current() const;
  // Also pauses.
  void Seek(int position);

  bool playing() const { return playing_; }
  // From the end, play starts over.
  void TogglePlay();
  void Advance(double seconds);

  const CellImage& Image(int floor = 0);

  // At 1, a long search takes six seconds.
  float speed = 1;

 private:
  Cell CellOf(int event) const { return CellOfList(trace_.xy(), trace_.floors(), event); }

  v1::Trace trace_;
  int size_ = 0;
  bool bidirectional_ = false;
  double position_ = 0;
  bool playing_ = false;
  CellImage image_;
  std::optional<int> image_floor_;
  int painted_ = 0;
};

}  // namespace wayline::viewer
