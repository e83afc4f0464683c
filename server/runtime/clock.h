#pragma once

#include <chrono>

namespace wayline::server {

using Clock = std::chrono::steady_clock;

}  // namespace wayline::server
