#pragma once

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/search/algorithm.h"

namespace wayline::server {

std::span<const AlgorithmSpec> AllAlgorithms();

// The error lists the choices.
absl::StatusOr<const AlgorithmSpec*> FindAlgorithm(std::string_view name);

}  // namespace wayline::server
