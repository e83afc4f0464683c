#pragma once

#include <cstdint>

namespace wayline::server {

// A backward search runs from the goals, and prices each step as the unit will walk it.
enum class Side : std::uint8_t { kForward, kBackward };

}  // namespace wayline::server
