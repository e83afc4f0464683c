#include "server/world/footprint.h"

#include <atomic>

namespace wayline::server {
namespace {

std::atomic<std::size_t> total_footprint = 0;

}  // namespace

Footprint::Footprint(std::size_t bytes) : bytes_(bytes) { total_footprint += bytes; }
Footprint::~Footprint() { total_footprint -= bytes_; }
std::size_t Footprint::Total() { return total_footprint; }

}  // namespace wayline::server
