#pragma once

#include <cstddef>

#include "server/agents/crowds/crowd_memory.h"

namespace wayline::server::crowds {

// Whose a body is. A tick lists members and bodies in one order, and after those the bodies that
// only keep the ends of links free.
struct Member {
  std::size_t unit = 0;      // Its index in the query.
  Walker* walker = nullptr;  // Null if it goes nowhere on this tick.
};

}  // namespace wayline::server::crowds
