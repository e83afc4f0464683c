#include "viewer/model/trace_player.h"

#include <algorithm>
#include <utility>

namespace wayline::viewer {
namespace {

Rgba ColorOfEvent(int event) {
  switch (event) {
    case v1::TRACE_EVENT_OPENED:
      return kOpenColor;
    case v1::TRACE_EVENT_CLOSED:
      return kClosedColor;
    case v1::TRACE_EVENT_OPENED_BACKWARD:
      return kOpenBackwardColor;
    case v1::TRACE_EVENT_CLOSED_BACKWARD:
      return kClosedBackwardColor;
    default:
      return kGrey;  // From a newer server.
  }
}

}  // namespace

void TracePlayer::Load(v1::Trace trace) {
  const bool was_at_end = at_end();
  trace_ = std::move(trace);
  size_ = std::min(trace_.events_size(), trace_.xy_size() / 2);
  bidirectional_ = std::any_of(trace_.events().begin(), trace_.events().end(), [](int event) {
    return event == v1::TRACE_EVENT_OPENED_BACKWARD || event == v1::TRACE_EVENT_CLOSED_BACKWARD;
  });
  if (was_at_end || position_ >= size_) Seek(size_);
  image_floor_.reset();
}

std::optional<Cell> TracePlayer::current() const {
  if (position() == 0) return std::nullopt;
  return CellOf(position() - 1);
}

void TracePlayer::Seek(int position) {
  position_ = std::clamp(position, 0, size_);
  playing_ = false;
}

void TracePlayer::TogglePlay() {
  playing_ = !playing_ && size_ > 0;
  if (playing_ && at_end()) position_ = 0;
}

void TracePlayer::Advance(double seconds) {
  constexpr double kPlaySeconds = 6;
  constexpr double kLeastEventsPerSecond = 15;
  if (!playing_) return;
  position_ += seconds * speed * std::max(size_ / kPlaySeconds, kLeastEventsPerSecond);
  if (position_ >= size_) Seek(size_);
}

const CellImage& TracePlayer::Image(int floor) {
  if (image_floor_ != floor) {
    image_floor_ = floor;
    image_ = CellImage(BoundingBox(trace_.xy(), trace_.floors(), floor));
    painted_ = 0;
  }
  if (painted_ == position()) return image_;
  if (painted_ > position()) {
    image_.Clear();
    painted_ = 0;
  }
  for (; painted_ < position(); ++painted_) {
    image_.Set(CellOf(painted_), ColorOfEvent(trace_.events(painted_)));
  }
  image_.Touch();
  return image_;
}

}  // namespace wayline::viewer
