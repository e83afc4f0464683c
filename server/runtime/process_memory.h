#pragma once

#include <cstddef>

namespace wayline::server {

// The process's resident memory, or 0 if the system does not tell.
std::size_t ResidentBytes();

}  // namespace wayline::server
