#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "client/studies/statechart/chart.h"
#include "client/studies/statechart/load.h"

namespace wayline::studies::statechart {

// Gives the Vocabulary's names their meaning for one character. It must not call the Machine back.
class Host {
 public:
  virtual ~Host() = default;
  virtual bool Check(Call condition) = 0;
  virtual void Perform(Call action) = 0;
  virtual Duration Delay(int named_delay) = 0;
};

// A chart that does this much at one instant, or has this many events waiting, is stopped.
inline constexpr int kMaxTransitionsAnInstant = 1000;
inline constexpr int kMaxWaitingEvents = 1000;

// One run of a chart, by the algorithm in appendix D of the W3C's SCXML 1.0. It reads no clock:
// time is what AdvanceTo last said. Each call runs until the chart is at rest.
//
// An endless chain of transitions stops the machine for good. That call and every later one then
// return kFailedPrecondition, with the file and line.
class Machine {
 public:
  explicit Machine(ChartPtr chart);

  // Enters the initial states. Call it once, first.
  absl::Status Start(Host& host);
  // Delivers an event from the game.
  absl::Status Send(std::string_view event, Host& host);
  // Delivers the delayed events due by `now`, each at its own time, so that periods do not drift.
  absl::Status AdvanceTo(Duration now, Host& host);

  bool IsIn(std::string_view id) const;
  // The ids of the innermost active states, in document order.
  std::vector<std::string> ActiveStates() const;
  // It has reached a top-level <final>, and ignores events.
  bool finished() const { return finished_; }

 private:
  struct Timer {
    Duration due;
    const Step* send;
  };
  // The states that one microstep enters.
  struct Entry {
    std::vector<StateId> states;
    std::vector<StateId> by_default;  // Those whose <initial> is taken.
    std::vector<StateId> unrecorded;  // Histories whose default is taken.
  };

  const State& At(StateId id) const { return chart_->states[id]; }
  bool IsActive(StateId id) const;
  bool Running() const { return !finished_ && status_.ok(); }
  void Stop(int line, std::string_view cause);

  void Deliver(std::string_view event, Host& host);
  void Settle(Host& host);
  // An empty `event` selects eventless transitions. Returns whether any was taken.
  bool React(std::string_view event, Host& host);
  const Transition* FirstEnabled(StateId leaf, std::string_view event, Host& host) const;
  void Select(const Transition& transition);

  void ExitStates(Host& host);
  void PlanEntry(const std::vector<StateId>& targets, StateId domain, Entry& entry) const;
  void PlanAncestors(StateId id, StateId domain, Entry& entry) const;
  void PlanDefaults(StateId id, Entry& entry) const;
  void EnterStates(Entry& entry, Host& host);
  void AnnounceFinal(StateId id);
  bool IsDone(StateId id) const;

  bool Holds(const Condition& condition, Host& host) const;
  void Run(const std::vector<Step>& steps, Host& host);

  ChartPtr chart_;
  absl::Status status_;
  bool finished_ = false;
  Duration now_{0};
  int chain_length_ = 0;
  std::vector<StateId> active_;  // In document order, without the root.
  std::map<StateId, std::vector<StateId>> history_;
  std::vector<const Transition*> selected_;
  std::vector<std::string_view> raised_;  // The internal queue; its text is the chart's.
  std::vector<Timer> timers_;             // The external queue, soonest first.
};

}  // namespace wayline::studies::statechart
