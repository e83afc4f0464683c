#pragma once

#include "server/search/budget.h"
#include "server/search/seeker_state.h"
#include "server/search/workspace.h"

namespace wayline::server {

struct Indexes;

// What one query works with.
struct SearchContext {
  Workspace& workspace;
  Budget budget;
  SeekerMemory* seeker = nullptr;    // Null if the query names none.
  const Indexes* indexes = nullptr;  // What is ready for the view; given to `auto` only.
};

}  // namespace wayline::server
