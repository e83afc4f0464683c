#pragma once

#include <string_view>
#include <vector>

#include "client/studies/statechart/chart.h"
#include "client/studies/statechart/load.h"
#include "client/studies/statechart/source.h"

// The small languages inside a chart's attributes and scripts.
namespace wayline::studies::statechart {

// What the names in a chart can refer to, and where faults go.
struct Scope {
  Source& source;
  const Vocabulary& vocabulary;
  const Chart& chart;
};

// The root, after a refusal.
StateId ResolveState(const Scope& scope, int line, std::string_view id);

// Registered conditions and In('state'), joined by `and`, `or`, `not` and brackets.
Condition ParseCondition(const Scope& scope, pugi::xml_attribute attribute);

// Registered actions, between spaces or semicolons.
std::vector<Call> ParseActions(const Scope& scope, pugi::xml_node text);

// A position in Vocabulary::delays.
int ParseNamedDelay(const Scope& scope, pugi::xml_attribute attribute);

// "300ms" or "0.3s".
Duration ParseDelay(const Scope& scope, pugi::xml_attribute attribute);

}  // namespace wayline::studies::statechart
