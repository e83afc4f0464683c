#pragma once

#include "server/runtime/unit_queries.h"
#include "wayline/v1/units.pb.h"

// Writes the answers of units.proto into empty messages.

namespace wayline::server {

void ToProto(const SquadAnswer& answer, const Floors& floors, v1::SquadAnswer& out);
void ToProto(const PlanAnswer& answer, const Floors& floors, v1::PlanAnswer& out);
void ToProto(const CrowdAnswer& answer, bool on_mesh, v1::CrowdAnswer& out);

}  // namespace wayline::server
