#include "client/studies/statechart/steps.h"

#include <fmt/core.h>

#include <utility>

namespace wayline::studies::statechart {
namespace {

void AppendStep(const Scope& scope, pugi::xml_node node, std::vector<Step>& steps);

std::string ReadEventName(Source& source, pugi::xml_node node) {
  std::string name = source.Require(node, "event").value();
  if (name.find_first_of(" *") != std::string::npos) {
    source.Refuse(source.Line(node), fmt::format("'{}' is not the name of one event", name));
  }
  return name;
}

void ReadSend(const Scope& scope, pugi::xml_node node, Step& step) {
  scope.source.Open(node, {"event", "id", "delay", "delayexpr"}, {});
  step.kind = Step::Kind::kSend;
  step.event = ReadEventName(scope.source, node);
  step.send_id = node.attribute("id").value();
  const pugi::xml_attribute fixed = node.attribute("delay");
  const pugi::xml_attribute named = node.attribute("delayexpr");
  if (fixed && named) scope.source.Refuse(step.line, "<send> takes delay or delayexpr, not both");
  if (fixed) step.delay = ParseDelay(scope, fixed);
  if (named) step.named_delay = ParseNamedDelay(scope, named);
}

void ReadIf(const Scope& scope, pugi::xml_node node, Step& step) {
  Source& source = scope.source;
  const auto children =
      source.Open(node, {"cond"}, {"script", "raise", "send", "cancel", "if", "elseif", "else"});
  step.kind = Step::Kind::kIf;
  step.branches.push_back({ParseCondition(scope, source.Require(node, "cond"))});
  bool after_else = false;
  for (const pugi::xml_node child : children) {
    const std::string_view name = child.name();
    if (name != "elseif" && name != "else") {
      AppendStep(scope, child, step.branches.back().steps);
    } else if (after_else) {
      source.Refuse(source.Line(child), fmt::format("<{}> cannot follow <else>", name));
    } else if (name == "elseif") {
      source.Open(child, {"cond"}, {});
      step.branches.push_back({ParseCondition(scope, source.Require(child, "cond"))});
    } else {
      source.Open(child, {}, {});
      step.branches.emplace_back();
      after_else = true;
    }
  }
}

void AppendStep(const Scope& scope, pugi::xml_node node, std::vector<Step>& steps) {
  Source& source = scope.source;
  const std::string_view name = node.name();
  Step step = {.line = source.Line(node)};
  if (name == "script") {
    source.Open(node, {}, {});
    for (const pugi::xml_node text : node.children()) {
      for (const Call action : ParseActions(scope, text)) {
        step.action = action;
        steps.push_back(step);
      }
    }
    return;
  }
  if (name == "raise") {
    source.Open(node, {"event"}, {});
    step.kind = Step::Kind::kRaise;
    step.event = ReadEventName(source, node);
  } else if (name == "cancel") {
    source.Open(node, {"sendid"}, {});
    step.kind = Step::Kind::kCancel;
    step.send_id = source.Require(node, "sendid").value();
  } else if (name == "send") {
    ReadSend(scope, node, step);
  } else {
    ReadIf(scope, node, step);
  }
  steps.push_back(std::move(step));
}

}  // namespace

std::vector<Step> ReadSteps(const Scope& scope, pugi::xml_node parent, Source::Names attributes) {
  std::vector<Step> steps;
  for (const pugi::xml_node child :
       scope.source.Open(parent, attributes, {"script", "raise", "send", "cancel", "if"})) {
    AppendStep(scope, child, steps);
  }
  return steps;
}

}  // namespace wayline::studies::statechart
