// The answers that only a mesh gives, for result_text.h.
#pragma once

#include <string>

#include "client/common/json.h"
#include "wayline/v1/maps.pb.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::cli {

void AddMeshPointKeys(const v1::Result& result, const v1::Layout& layout, Json& row);
void AddRaycastKeys(const v1::Result& result, Json& row);
void AddMeshValidateKeys(const v1::Result& result, Json& row);

std::string DescribeAnswer(const v1::MeshPointAnswer& answer, const v1::Layout& layout);
std::string DescribeAnswer(const v1::MeshRaycastAnswer& answer);
std::string DescribeAnswer(const v1::MeshValidateAnswer& answer);

}  // namespace wayline::cli
