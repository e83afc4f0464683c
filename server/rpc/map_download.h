#pragma once

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "server/catalog/catalog.h"
#include "wayline/v1/maps.pb.h"

namespace wayline::server {

// The body of MapService.ReadMap. `write` returns false once the client has gone.
absl::Status SendWholeMap(Catalog& catalog, const v1::ReadMapRequest& request,
                          absl::FunctionRef<bool(const v1::ReadMapResponse&)> write);

}  // namespace wayline::server
