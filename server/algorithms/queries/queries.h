#pragma once

#include "absl/status/statusor.h"
#include "server/algorithms/pipeline/find_path.h"
#include "server/search/field/flow_field.h"

// The questions other than "which way to the goal". Like FindPath, each fails with the budget's
// interruption if there was one.

namespace wayline::server {

absl::StatusOr<SightAnswer> Answer(const MapView& view, const SightQuery& query, Avoid avoid,
                                   SearchContext& context);
absl::StatusOr<ReachableAnswer> Answer(const MapView& view, const ReachableQuery& query,
                                       Avoid avoid, SearchContext& context);
absl::StatusOr<AreaAnswer> Answer(const MapView& view, const AreaQuery& query, Avoid avoid,
                                  SearchContext& context);
absl::StatusOr<RandomCellAnswer> Answer(const MapView& view, const RandomCellQuery& query,
                                        Avoid avoid, SearchContext& context);
absl::StatusOr<ValidateAnswer> Answer(const MapView& view, const ValidateQuery& query, Avoid avoid,
                                      SearchContext& context);
absl::StatusOr<MatrixAnswer> Answer(const MapView& view, const MatrixQuery& query, Avoid avoid,
                                    SearchContext& context);
absl::StatusOr<FlowField> Answer(const MapView& view, const FlowFieldQuery& query, Avoid avoid,
                                 SearchContext& context);

// These two overwrite `result`.
absl::Status Intercept(const MapView& view, const Plan& plan, const InterceptQuery& query,
                       Avoid avoid, SearchContext& context, SearchResult& result);
absl::Status Flee(const MapView& view, const Plan& plan, const FleeQuery& query, Avoid avoid,
                  SearchContext& context, SearchResult& result);

}  // namespace wayline::server
