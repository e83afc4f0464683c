#pragma once

#include <optional>

#include "server/rpc/field_reader.h"
#include "server/runtime/mesh_questions.h"
#include "wayline/v1/meshes.pb.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::server {

// Empty if the query is not of a kind that only a mesh can be asked.
std::optional<MeshQuestion> ReadMeshQuestion(const v1::Query& query, FieldReader& read);
MeshPathOptions ReadMeshOptions(const v1::MeshOptions& options, FieldReader& read);

}  // namespace wayline::server
