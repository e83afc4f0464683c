#pragma once

#include <deque>
#include <vector>

namespace wayline::viewer {

struct InputEvent {
  enum class Kind { kMove, kScroll, kButton, kKey, kCharacter };

  Kind kind = Kind::kMove;
  int code = 0;  // The button, key or character.
  bool down = false;
  float x = 0;  // The position, or the amount scrolled.
  float y = 0;
};

// Dear ImGui 1.86 samples input once a frame, so in a slow frame it loses a quick key press and
// puts a click wherever the mouse went next. This deals events out over as many frames as it takes.
class InputQueue {
 public:
  void Push(InputEvent event) { events_.push_back(event); }
  bool empty() const { return events_.empty(); }

  // A run of events of one kind, but only one press or release.
  std::vector<InputEvent> TakeFrame() {
    std::vector<InputEvent> frame;
    while (!events_.empty() && (frame.empty() || events_.front().kind == frame.back().kind)) {
      const InputEvent::Kind kind = frame.emplace_back(events_.front()).kind;
      events_.pop_front();
      if (kind == InputEvent::Kind::kButton || kind == InputEvent::Kind::kKey) break;
    }
    return frame;
  }

 private:
  std::deque<InputEvent> events_;
};

}  // namespace wayline::viewer
