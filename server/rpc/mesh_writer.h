#pragma once

#include "server/runtime/mesh_questions.h"
#include "wayline/v1/queries.pb.h"

// Writes the answers that speak of a mesh's points.

namespace wayline::server {

// Overwrites `out`, reusing its memory.
void ToProto(const MeshPath& path, v1::PathAnswer& out);

// The rest need an empty message.
void ToProto(const MeshPointAnswer& answer, v1::MeshPointAnswer& out);
void ToProto(const MeshRaycastAnswer& answer, v1::MeshRaycastAnswer& out);
void ToProto(const MeshValidateAnswer& answer, v1::MeshValidateAnswer& out);

}  // namespace wayline::server
