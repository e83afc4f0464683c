#include "client/studies/statechart/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <set>
#include <system_error>
#include <utility>

#include "client/studies/statechart/expression.h"
#include "client/studies/statechart/source.h"
#include "client/studies/statechart/steps.h"

namespace wayline::studies::statechart {
namespace {

// "key.*" and "key." both mean "key", as the W3C has it.
std::string TrimDescriptor(std::string descriptor) {
  if (descriptor.ends_with(".*")) descriptor.pop_back();
  if (descriptor.ends_with('.')) descriptor.pop_back();
  return descriptor.empty() ? "*" : descriptor;
}

// Declares every state first, so that the second pass can refer to any of them.
class Loader {
 public:
  Loader(Source& source, const Vocabulary& vocabulary, Chart& chart)
      : source_(source), chart_(chart), scope_{source, vocabulary, chart} {}

  void Load() {
    if (std::string_view(source_.root().name()) != "scxml") {
      return source_.Refuse(source_.Line(source_.root()), "the outer element must be <scxml>");
    }
    Declare(source_.root(), kRoot);
    if (chart_.states[kRoot].IsLeaf()) {
      source_.Refuse(source_.Line(source_.root()), "the chart has no states");
    }
    for (StateId id = kRoot; id < std::ssize(nodes_) && source_.status().ok(); ++id) Define(id);
    if (source_.status().ok()) WarnOfLooseEnds();
  }

 private:
  std::vector<pugi::xml_node> OpenState(pugi::xml_node node) {
    const std::string_view name = node.name();
    if (name == "scxml") {
      return source_.Open(node, {"version", "name", "initial", "datamodel", "binding"},
                          {"state", "parallel", "final"});
    }
    if (name == "state") {
      return source_.Open(
          node, {"id", "initial"},
          {"state", "parallel", "final", "history", "initial", "transition", "onentry", "onexit"});
    }
    if (name == "parallel") {
      return source_.Open(node, {"id"},
                          {"state", "parallel", "history", "transition", "onentry", "onexit"});
    }
    if (name == "final") return source_.Open(node, {"id"}, {"onentry", "onexit"});
    return source_.Open(node, {"id", "type"}, {"transition"});
  }

  // Whether the attribute "type" is `other`, and not the `usual` that it defaults to.
  bool HasOtherType(pugi::xml_node node, std::string_view usual, std::string_view other) {
    const pugi::xml_attribute type = node.attribute("type");
    if (type && type.value() != usual && type.value() != other) {
      source_.Refuse(source_.Line(type),
                     fmt::format("the type of a <{}> is {} or {}", node.name(), usual, other));
    }
    return type.value() == other;
  }

  State::Kind KindOf(pugi::xml_node node, bool has_children) {
    const std::string_view name = node.name();
    if (name == "final") return State::Kind::kFinal;
    if (name == "history") {
      return HasOtherType(node, "shallow", "deep") ? State::Kind::kDeepHistory
                                                   : State::Kind::kShallowHistory;
    }
    if (!has_children) return State::Kind::kAtomic;
    return name == "parallel" ? State::Kind::kParallel : State::Kind::kCompound;
  }

  void Declare(pugi::xml_node node, StateId parent) {
    const StateId id = std::ssize(nodes_);
    const int line = source_.Line(node);
    if (id > kMaxStates) {
      return source_.Refuse(line, fmt::format("a chart may hold at most {} states", kMaxStates));
    }
    const std::string name = node.attribute("id").value();
    const auto twin = std::ranges::find(chart_.states, name, &State::id);
    if (!name.empty() && twin != chart_.states.end()) {
      source_.Refuse(line, fmt::format("the id '{}' is already used on line {}", name,
                                       source_.Line(nodes_[twin - chart_.states.begin()])));
    }
    if (name.find(' ') != std::string::npos) {
      source_.Refuse(line, fmt::format("the id '{}' may not hold a space", name));
    }
    nodes_.push_back(node);
    chart_.states.push_back({.id = name, .parent = parent, .done_event = "done.state." + name});
    for (const pugi::xml_node child : OpenState(node)) {
      const std::string_view tag = child.name();
      if (tag != "state" && tag != "parallel" && tag != "final" && tag != "history") continue;
      State& state = chart_.states[id];
      (tag == "history" ? state.histories : state.children).push_back(std::ssize(nodes_));
      Declare(child, id);
    }
    State& state = chart_.states[id];
    state.end = std::ssize(nodes_);
    state.kind = KindOf(node, !state.IsLeaf());
  }

  void Define(StateId id) {
    State& state = chart_.states[id];
    const pugi::xml_node node = nodes_[id];
    if (state.IsHistory()) {
      state.initial = ReadDefault(node, OpenState(node), state.parent);
      return CheckHistoryDefault(state);
    }
    DefineInitial(id);
    for (const pugi::xml_node child : OpenState(node)) {
      const std::string_view tag = child.name();
      if (tag == "transition") state.transitions.push_back(ReadTransition(child, id));
      if (tag == "onentry" || tag == "onexit") {
        std::ranges::move(ReadSteps(scope_, child, {}),
                          std::back_inserter(tag == "onentry" ? state.on_entry : state.on_exit));
      }
    }
  }

  void DefineInitial(StateId id) {
    State& state = chart_.states[id];
    const pugi::xml_attribute attribute = nodes_[id].attribute("initial");
    const pugi::xml_node element = nodes_[id].child("initial");
    if (element && (attribute || element.next_sibling("initial"))) {
      source_.Refuse(source_.Line(element), "a state names its initial state only once");
    } else if (element) {
      state.initial = ReadDefault(element, source_.Open(element, {}, {"transition"}), id);
    } else if (attribute) {
      state.initial = {.line = source_.Line(attribute), .targets = ReadTargets(attribute)};
      CheckInside(state.initial, id);
    } else if (!state.IsLeaf()) {
      state.initial = {.line = source_.Line(nodes_[id]), .targets = {state.children.front()}};
    }
  }

  // The one transition of an <initial> or a <history>, which leads inside `owner`.
  Transition ReadDefault(pugi::xml_node node, const std::vector<pugi::xml_node>& transitions,
                         StateId owner) {
    if (transitions.size() != 1) {
      source_.Refuse(source_.Line(node),
                     fmt::format("<{}> needs one <transition> with a target", node.name()));
      return {};
    }
    const pugi::xml_node child = transitions.front();
    Transition transition = {.line = source_.Line(child),
                             .targets = ReadTargets(source_.Require(child, "target")),
                             .steps = ReadSteps(scope_, child, {"target", "type"})};
    CheckInside(transition, owner);
    return transition;
  }

  void CheckInside(const Transition& transition, StateId owner) {
    for (const StateId target : transition.targets) {
      if (chart_.IsInside(target, owner)) continue;
      source_.Refuse(transition.line,
                     fmt::format("'{}' is not inside '{}'", chart_.states[target].id,
                                 chart_.states[owner].id));
    }
  }

  // Otherwise two histories could stand for each other for ever.
  void CheckHistoryDefault(const State& history) {
    for (const StateId target : history.initial.targets) {
      if (Region(target) != history.parent) continue;
      source_.Refuse(history.initial.line,
                     "a history cannot default to a history of its own state");
    }
  }

  // The state within which a target settles what is active.
  StateId Region(StateId target) const {
    return chart_.states[target].IsHistory() ? chart_.states[target].parent : target;
  }

  bool CanBeActiveTogether(StateId a, StateId b) const {
    if (a == b || chart_.IsInside(a, b) || chart_.IsInside(b, a)) return false;
    while (!chart_.IsInside(b, a)) a = chart_.states[a].parent;
    return chart_.states[a].kind == State::Kind::kParallel;
  }

  std::vector<StateId> ReadTargets(pugi::xml_attribute attribute) {
    std::vector<StateId> targets;
    if (!attribute) return targets;
    const int line = source_.Line(attribute);
    for (const std::string& name : SplitWords(attribute.value())) {
      const StateId target = ResolveState(scope_, line, name);
      if (!source_.status().ok()) return {};
      for (const StateId other : targets) {
        if (CanBeActiveTogether(Region(other), Region(target))) continue;
        source_.Refuse(line,
                       fmt::format("'{}' and '{}' are not in different regions of a <parallel>",
                                   chart_.states[other].id, name));
      }
      targets.push_back(target);
    }
    if (targets.empty()) source_.Refuse(line, fmt::format("'{}' names no state", attribute.name()));
    return targets;
  }

  Transition ReadTransition(pugi::xml_node node, StateId source) {
    Transition transition = {.line = source_.Line(node),
                             .source = source,
                             .condition = ParseCondition(scope_, node.attribute("cond")),
                             .targets = ReadTargets(node.attribute("target")),
                             .steps = ReadSteps(scope_, node, {"event", "cond", "target", "type"})};
    for (std::string& descriptor : SplitWords(node.attribute("event").value())) {
      transition.events.push_back(TrimDescriptor(std::move(descriptor)));
    }
    if (transition.events.empty() && transition.targets.empty() && !node.attribute("cond")) {
      source_.Refuse(transition.line, "a <transition> needs an event, a cond or a target");
    }
    // The innermost compound state that holds the source and every target.
    const auto holds_targets = [&](StateId domain) {
      return chart_.states[domain].kind == State::Kind::kCompound &&
             std::ranges::all_of(transition.targets,
                                 [&](StateId target) { return chart_.IsInside(target, domain); });
    };
    transition.domain =
        HasOtherType(node, "external", "internal") ? source : chart_.states[source].parent;
    while (transition.domain != kRoot && !holds_targets(transition.domain)) {
      transition.domain = chart_.states[transition.domain].parent;
    }
    return transition;
  }

  void WarnOfLooseEnds() {
    std::set<std::string> events(scope_.vocabulary.events.begin(), scope_.vocabulary.events.end());
    std::set<std::string> send_ids;
    for (const State& state : chart_.states) events.insert(state.done_event);
    for (const pugi::xpath_node& found : source_.root().select_nodes("//raise | //send")) {
      events.insert(found.node().attribute("event").value());
      send_ids.insert(found.node().attribute("id").value());
    }
    const auto warn = [this](int line, std::string_view message) {
      chart_.warnings.push_back(source_.Describe(line, message));
    };
    for (const State& state : chart_.states) {
      for (const Transition& transition : state.transitions) {
        for (const std::string& name : transition.events) {
          const auto longer = events.lower_bound(name + '.');
          if (name == "*" || events.contains(name)) continue;
          if (longer != events.end() && longer->starts_with(name + '.')) continue;
          warn(transition.line, fmt::format("nothing sends the event '{}'", name));
        }
      }
    }
    for (const pugi::xpath_node& found : source_.root().select_nodes("//cancel")) {
      const std::string id = found.node().attribute("sendid").value();
      if (send_ids.contains(id)) continue;
      warn(source_.Line(found.node()), fmt::format("no <send> has the id '{}'", id));
    }
  }

  Source& source_;
  Chart& chart_;
  const Scope scope_;
  std::vector<pugi::xml_node> nodes_;  // Of each state.
};

}  // namespace

absl::StatusOr<ChartPtr> LoadChart(std::string_view scxml, std::string_view file,
                                   const Vocabulary& vocabulary) {
  Source source(scxml, file);
  auto chart = std::make_shared<Chart>();
  chart->file = file;
  if (source.status().ok()) Loader(source, vocabulary, *chart).Load();
  if (!source.status().ok()) return source.status();
  return ChartPtr(std::move(chart));
}

absl::StatusOr<ChartPtr> LoadChartFile(const std::string& path, const Vocabulary& vocabulary) {
  std::string text(kMaxChartBytes + 1, '\0');  // Enough to tell that a file is too long.
  std::ifstream file(path, std::ios::binary);
  if (!file || file.read(text.data(), std::ssize(text)).bad()) {
    return absl::NotFoundError(
        fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)));
  }
  text.resize(file.gcount());
  return LoadChart(text, path, vocabulary);
}

}  // namespace wayline::studies::statechart
