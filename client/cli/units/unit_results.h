// The answers to squads, plans and crowds, for result_text.h.
#pragma once

#include <string>

#include "client/common/positions.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::cli {

void AddSquadKeys(const v1::Result& result, const Positions& positions, Json& row);
void AddPlanKeys(const v1::Result& result, const Positions& positions, Json& row);
// On a mesh each velocity has a y, by which the unit follows the ground. It is 0 unless `query`,
// which may be null, tells where the unit stood.
void AddCrowdKeys(const v1::Result& result, const v1::Query* query, const Positions& positions,
                  Json& row);

// One line each, with the faults and without the units' cells or velocities.
std::string DescribeAnswer(const v1::SquadAnswer& squad);
std::string DescribeAnswer(const v1::PlanAnswer& plan);
std::string DescribeAnswer(const v1::CrowdAnswer& crowd);

std::string VelocitiesText(const v1::CrowdAnswer& crowd, const Positions& positions);
// A line for each unit, which begins with a line feed.
std::string RoutesText(const v1::PlanAnswer& plan, const Positions& positions);

}  // namespace wayline::cli
