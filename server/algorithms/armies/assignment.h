#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "server/search/budget.h"

namespace wayline::server {

inline constexpr int kUnassigned = -1;

// Gives each row of `costs` a different column: as many as have a finite cost, and among those
// choices the least in all. The rest are kUnassigned. Empty if the budget refuses.
std::vector<int> AssignCheapest(std::span<const double> costs, std::size_t rows,
                                std::size_t columns, Budget& budget);

}  // namespace wayline::server
