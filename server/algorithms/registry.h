#pragma once

#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "server/search/algorithm.h"

namespace wayline::server {

std::span<const AlgorithmSpec> AllAlgorithms();

// For groups that name none: the first that chooses its method, or for steering the first that can.
const AlgorithmSpec& DefaultAlgorithm();
const AlgorithmSpec& DefaultSteeringAlgorithm();

// The error lists the choices.
absl::StatusOr<const AlgorithmSpec*> FindAlgorithm(std::string_view name);

}  // namespace wayline::server
