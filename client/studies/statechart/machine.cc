#include "client/studies/statechart/machine.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace wayline::studies::statechart {
namespace {

template <class T>
bool Has(const std::vector<T>& items, const T& item) {
  return std::ranges::find(items, item) != items.end();
}

// A descriptor matches an event of that name, and any that adds more words after a dot.
bool Matches(const Transition& transition, std::string_view event) {
  if (event.empty()) return transition.events.empty();
  return std::ranges::any_of(transition.events, [event](std::string_view descriptor) {
    if (descriptor == "*") return true;
    return event.starts_with(descriptor) &&
           (event.size() == descriptor.size() || event[descriptor.size()] == '.');
  });
}

}  // namespace

Machine::Machine(ChartPtr chart) : chart_(std::move(chart)) {}

absl::Status Machine::Start(Host& host) {
  Entry entry;
  PlanEntry(At(kRoot).initial.targets, kRoot, entry);
  EnterStates(entry, host);
  Settle(host);
  return AdvanceTo(now_, host);
}

absl::Status Machine::Send(std::string_view event, Host& host) {
  chain_length_ = 0;
  Deliver(event, host);
  return AdvanceTo(now_, host);
}

absl::Status Machine::AdvanceTo(Duration now, Host& host) {
  now = std::max(now, now_);
  while (Running() && !timers_.empty() && timers_.front().due <= now) {
    const Timer timer = timers_.front();
    timers_.erase(timers_.begin());
    if (timer.due > now_) chain_length_ = 0;
    now_ = timer.due;
    Deliver(timer.send->event, host);
  }
  now_ = now;
  return status_;
}

bool Machine::IsIn(std::string_view id) const {
  return std::ranges::any_of(active_, [&](StateId state) { return At(state).id == id; });
}

std::vector<std::string> Machine::ActiveStates() const {
  std::vector<std::string> ids;
  for (const StateId id : active_) {
    if (At(id).IsLeaf()) ids.push_back(At(id).id);
  }
  return ids;
}

bool Machine::IsActive(StateId id) const { return std::ranges::binary_search(active_, id); }

void Machine::Stop(int line, std::string_view cause) {
  if (!status_.ok()) return;
  status_ = absl::FailedPreconditionError(fmt::format("{}:{}: {}", chart_->file, line, cause));
}

void Machine::Deliver(std::string_view event, Host& host) {
  if (!Running()) return;
  React(event, host);
  Settle(host);
}

// The rest of a macrostep: eventless transitions come before raised events.
void Machine::Settle(Host& host) {
  while (Running()) {
    if (React("", host)) continue;
    if (raised_.empty()) return;
    const std::string_view event = raised_.front();
    raised_.erase(raised_.begin());
    React(event, host);
  }
  if (finished_) Run(At(active_.front()).on_exit, host);
}

bool Machine::React(std::string_view event, Host& host) {
  selected_.clear();
  for (const StateId id : active_) {
    if (!At(id).IsLeaf()) continue;
    if (const Transition* transition = FirstEnabled(id, event, host)) Select(*transition);
  }
  if (selected_.empty()) return false;
  chain_length_ += std::ssize(selected_);
  if (chain_length_ > kMaxTransitionsAnInstant) {
    const Transition& last = *selected_.back();
    Stop(last.line, fmt::format("an endless chain of transitions through state '{}' was stopped "
                                "after {}; give one of them an event, a delay or a cond",
                                At(last.source).id, kMaxTransitionsAnInstant));
    return false;
  }
  ExitStates(host);
  Entry entry;
  for (const Transition* transition : selected_) {
    Run(transition->steps, host);
    PlanEntry(transition->targets, transition->domain, entry);
  }
  EnterStates(entry, host);
  return true;
}

const Transition* Machine::FirstEnabled(StateId leaf, std::string_view event, Host& host) const {
  for (StateId id = leaf; id != kRoot; id = At(id).parent) {
    for (const Transition& transition : At(id).transitions) {
      if (Matches(transition, event) && Holds(transition.condition, host)) return &transition;
    }
  }
  return nullptr;
}

// Of two transitions that would exit the same state the earlier wins, unless the later one starts
// inside it.
void Machine::Select(const Transition& transition) {
  if (Has(selected_, &transition)) return;
  const auto conflicts = [&](const Transition* other) {
    return !transition.targets.empty() && !other->targets.empty() &&
           (transition.domain == other->domain ||
            chart_->IsInside(transition.domain, other->domain) ||
            chart_->IsInside(other->domain, transition.domain));
  };
  for (const Transition* other : selected_) {
    if (conflicts(other) && !chart_->IsInside(transition.source, other->source)) return;
  }
  std::erase_if(selected_, conflicts);
  selected_.push_back(&transition);
}

void Machine::ExitStates(Host& host) {
  const auto exits = [this](StateId id) {
    return std::ranges::any_of(selected_, [&](const Transition* transition) {
      return !transition->targets.empty() && chart_->IsInside(id, transition->domain);
    });
  };
  for (const StateId id : active_) {
    for (const StateId history : At(id).histories) {
      if (!exits(id)) break;
      const bool deep = At(history).kind == State::Kind::kDeepHistory;
      std::vector<StateId>& record = history_[history] = active_;
      std::erase_if(record, [&](StateId other) {
        return deep ? !At(other).IsLeaf() || !chart_->IsInside(other, id) : At(other).parent != id;
      });
    }
  }
  for (auto i = std::ssize(active_) - 1; i >= 0; --i) {
    if (!exits(active_[i])) continue;
    Run(At(active_[i]).on_exit, host);
    active_.erase(active_.begin() + i);
  }
}

// Adds the targets, what lies between them and `domain`, and the defaults for whatever that leaves
// open. Every explicit state is added first, so that no region takes its default by mistake.
void Machine::PlanEntry(const std::vector<StateId>& targets, StateId domain, Entry& entry) const {
  const std::size_t first = entry.states.size();
  for (const StateId target : targets) PlanAncestors(target, domain, entry);
  const std::size_t last = entry.states.size();
  for (std::size_t i = first; i < last; ++i) PlanDefaults(entry.states[i], entry);
}

void Machine::PlanAncestors(StateId id, StateId domain, Entry& entry) const {
  if (At(id).IsHistory()) {
    const auto record = history_.find(id);
    if (record == history_.end()) entry.unrecorded.push_back(id);
    for (const StateId state : record == history_.end() ? At(id).initial.targets : record->second) {
      PlanAncestors(state, domain, entry);
    }
    return;
  }
  for (; id != domain && !Has(entry.states, id); id = At(id).parent) entry.states.push_back(id);
}

void Machine::PlanDefaults(StateId id, Entry& entry) const {
  const State& state = At(id);
  const auto planned = [&entry](StateId child) { return Has(entry.states, child); };
  if (state.kind == State::Kind::kParallel) {
    for (const StateId region : state.children) {
      if (!planned(region)) PlanEntry({region}, id, entry);
    }
  } else if (state.kind == State::Kind::kCompound &&
             std::ranges::none_of(state.children, planned)) {
    entry.by_default.push_back(id);
    PlanEntry(state.initial.targets, id, entry);
  }
}

void Machine::EnterStates(Entry& entry, Host& host) {
  std::ranges::sort(entry.states);
  for (const StateId id : entry.states) {
    active_.insert(std::ranges::upper_bound(active_, id), id);
    Run(At(id).on_entry, host);
    if (Has(entry.by_default, id)) Run(At(id).initial.steps, host);
    for (const StateId history : entry.unrecorded) {
      if (At(history).parent == id) Run(At(history).initial.steps, host);
    }
    if (At(id).kind == State::Kind::kFinal) AnnounceFinal(id);
  }
}

void Machine::AnnounceFinal(StateId id) {
  StateId parent = At(id).parent;
  if (parent == kRoot) {
    finished_ = true;
    return;
  }
  do {
    raised_.emplace_back(At(parent).done_event);
    parent = At(parent).parent;
  } while (At(parent).kind == State::Kind::kParallel && IsDone(parent));
}

bool Machine::IsDone(StateId id) const {
  const State& state = At(id);
  if (state.kind == State::Kind::kParallel) {
    return std::ranges::all_of(state.children, [this](StateId region) { return IsDone(region); });
  }
  return std::ranges::any_of(state.children, [this](StateId child) {
    return At(child).kind == State::Kind::kFinal && IsActive(child);
  });
}

bool Machine::Holds(const Condition& condition, Host& host) const {
  const auto holds = [&](const Condition& operand) { return Holds(operand, host); };
  switch (condition.kind) {
    case Condition::Kind::kAll:
      return std::ranges::all_of(condition.operands, holds);
    case Condition::Kind::kAny:
      return std::ranges::any_of(condition.operands, holds);
    case Condition::Kind::kNot:
      return std::ranges::none_of(condition.operands, holds);
    case Condition::Kind::kIn:
      return IsActive(condition.state);
    case Condition::Kind::kCall:
      return host.Check(condition.call);
  }
  return false;
}

void Machine::Run(const std::vector<Step>& steps, Host& host) {
  for (const Step& step : steps) {
    if (!status_.ok()) return;
    switch (step.kind) {
      case Step::Kind::kAction:
        host.Perform(step.action);
        break;
      case Step::Kind::kRaise:
        raised_.emplace_back(step.event);
        break;
      case Step::Kind::kSend: {
        const Duration delay = step.named_delay ? host.Delay(*step.named_delay) : step.delay;
        const Duration due = now_ + std::max(delay, Duration::zero());
        timers_.insert(std::ranges::upper_bound(timers_, due, {}, &Timer::due), {due, &step});
        break;
      }
      case Step::Kind::kCancel:
        std::erase_if(timers_, [&](Timer timer) { return timer.send->send_id == step.send_id; });
        break;
      case Step::Kind::kIf:
        for (const Step::Branch& branch : step.branches) {
          if (!Holds(branch.condition, host)) continue;
          Run(branch.steps, host);
          break;
        }
        break;
    }
    if (!step.event.empty() && std::ssize(raised_) + std::ssize(timers_) > kMaxWaitingEvents) {
      Stop(step.line, fmt::format("an endless chain of events was stopped with over {} waiting; "
                                  "the last was '{}'",
                                  kMaxWaitingEvents, step.event));
    }
  }
}

}  // namespace wayline::studies::statechart
