#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "server/runtime/batch.h"
#include "wayline/v1/queries.pb.h"

namespace wayline::server {

// Overwrites `out`, reusing its memory. The reply must not be a flow field.
void ToProto(const Reply& reply, v1::Result& out);
void ToProto(Vector2 vector, v1::Vector2& out);

// Appends `result` as `results` of a serialised StreamBatchesResponse: as one, or if it is very
// large as several `continued` ones, which leaves `result` unspecified.
void AppendResult(v1::Result& result, std::string& bytes);

// Cuts what AppendResult made into pieces of whole results, each fit for one message. There is
// always a last piece, even if it is empty.
void SplitIntoMessages(std::string_view bytes,
                       absl::FunctionRef<void(std::string_view piece, bool last)> emit);

}  // namespace wayline::server
