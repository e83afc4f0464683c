#pragma once

#include <span>

#include "server/algorithms/mesh/trip.h"
#include "server/search/context.h"

// Polyanya (Cui, Harabor and Grastien): A* over the cones of sight from the start and from the
// corners that it comes to. It knows lengths, in which a link counts as so much of the view's
// cheapest ground.

namespace wayline::server {

// Adds a shortest route to an empty one, and returns its target. Null if there is none within
// `max_length`, and also if the budget refuses: the route then leads as near as the search came.
const MeshTarget* SearchShortest(const MeshTrip& trip, double max_length, SearchContext& context,
                                 MeshRoute& route);

// Sets the length of the shortest route for the index of each target. Each is infinite to begin
// with.
void SearchLengths(const MeshTrip& trip, SearchContext& context, std::span<double> lengths);

}  // namespace wayline::server
