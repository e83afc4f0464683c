#pragma once

#include "server/rpc/field_reader.h"
#include "server/runtime/batch.h"
#include "wayline/v1/units.pb.h"

// Reads the queries of units.proto. What is wrong with one unit is left for the answer to say.

namespace wayline::server {

WithKinds<SquadQuery> ReadSquad(const v1::SquadQuery& squad, const Group& group, FieldReader& read);
WithKinds<PlanQuery> ReadPlan(const v1::PlanQuery& plan, const Group& group, FieldReader& read);
CrowdTick ReadCrowd(const v1::CrowdQuery& crowd, const Group& group, FieldReader& read);

// About what the query's units and profiles take once it has been read. 0 if it has none.
std::size_t BytesOfUnits(const v1::Query& query);

}  // namespace wayline::server
