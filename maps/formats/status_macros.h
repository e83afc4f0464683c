#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

// Returns from the enclosing function if `expression`, an absl::Status, is an error.
#define MAPS_RETURN_IF_ERROR(expression)                                    \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Assigns the value of `expression`, an absl::StatusOr, to `target`, or returns its error.
#define MAPS_ASSIGN_OR_RETURN(target, expression) \
  MAPS_ASSIGN_THROUGH(MAPS_JOIN(outcome_, __LINE__), target, expression)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define MAPS_ASSIGN_THROUGH(outcome, target, expression) \
  auto outcome = (expression);                           \
  if (!outcome.ok()) return outcome.status();            \
  target = *std::move(outcome)
// NOLINTEND(bugprone-macro-parentheses)

#define MAPS_JOIN(a, b) MAPS_JOIN_EXPANDED(a, b)
#define MAPS_JOIN_EXPANDED(a, b) a##b
