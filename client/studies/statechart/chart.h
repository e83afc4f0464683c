#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

// A loaded statechart: plain, immutable data that any number of Machines share.
namespace wayline::studies::statechart {

using Duration = std::chrono::microseconds;

// A position in Chart::states.
using StateId = int;
inline constexpr StateId kRoot = 0;

// The use of a name that the game registered, such as `pacman_within(3)`.
struct Call {
  int word = 0;  // Its position in the Vocabulary's list.
  double argument = 0;
};

struct Condition {
  enum class Kind { kAll, kAny, kNot, kIn, kCall };

  Kind kind = Kind::kAll;  // With no operands, it always holds.
  std::vector<Condition> operands;
  StateId state = kRoot;  // For kIn.
  Call call;              // For kCall.
};

// One element of executable content.
struct Step {
  enum class Kind { kAction, kRaise, kSend, kCancel, kIf };
  struct Branch {
    Condition condition;
    std::vector<Step> steps;
  };

  Kind kind = Kind::kAction;
  int line = 0;
  Call action;
  std::string event;    // For kRaise and kSend.
  std::string send_id;  // For kSend and kCancel.
  Duration delay{0};
  std::optional<int> named_delay;  // A position in Vocabulary::delays; it replaces `delay`.
  std::vector<Branch> branches;    // For kIf: the first that holds is run.
};

struct Transition {
  int line = 0;
  StateId source = kRoot;
  std::vector<std::string> events;  // Descriptors without a final ".*"; none if eventless.
  Condition condition;
  std::vector<StateId> targets;
  StateId domain = kRoot;  // If it has targets, it exits the active states inside this one.
  std::vector<Step> steps;
};

struct State {
  enum class Kind { kAtomic, kCompound, kParallel, kFinal, kShallowHistory, kDeepHistory };

  bool IsHistory() const { return kind == Kind::kShallowHistory || kind == Kind::kDeepHistory; }
  bool IsLeaf() const { return children.empty(); }

  std::string id;
  Kind kind = Kind::kAtomic;
  StateId parent = kRoot;
  StateId end = 0;                // Its descendants are the states after it and before this one.
  std::vector<StateId> children;  // Without its histories.
  std::vector<StateId> histories;
  Transition initial;  // The default entry of a compound state or a history.
  std::vector<Transition> transitions;
  std::vector<Step> on_entry;
  std::vector<Step> on_exit;
  std::string done_event;
};

struct Chart {
  // Whether `state` is a proper descendant of `ancestor`.
  bool IsInside(StateId state, StateId ancestor) const {
    return ancestor < state && state < states[ancestor].end;
  }

  std::string file;           // For messages.
  std::vector<State> states;  // In document order, from the <scxml> element.
  // Legal but probably wrong, such as waiting for an event that nothing sends. With file and line.
  std::vector<std::string> warnings;
};

}  // namespace wayline::studies::statechart
