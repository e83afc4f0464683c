#pragma once

#include "server/search/budget.h"
#include "server/search/seeker_state.h"
#include "server/search/workspace.h"

namespace wayline::server {

class Colony;
struct Indexes;

// The colony that a query names, if any. A read-only query smells it and leaves no mark.
struct ColonyAccess {
  const Colony* to_smell = nullptr;
  Colony* to_mark = nullptr;
};

// What one query works with.
struct SearchContext {
  Workspace& workspace;
  Budget budget;
  SeekerMemory* seeker = nullptr;    // Null if the query names none.
  const Indexes* indexes = nullptr;  // What is ready for the view; given to `auto` only.
  ColonyAccess colony = {};
};

// Ends a query. If it ran long, the worker gives back the scratch that quick ones will not need.
inline void TrimAfterLongQuery(SearchContext& context) {
  if (context.budget.polled()) context.workspace.Trim();
}

}  // namespace wayline::server
