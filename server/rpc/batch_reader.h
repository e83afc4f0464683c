#pragma once

#include "absl/status/statusor.h"
#include "server/runtime/engine.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::server {

// Checks and converts a batch that the engine will admit. The error refuses it whole; a fault in
// a group or a query is kept with that group or query.
absl::StatusOr<Batch> ReadBatch(const v1::Batch& batch, Engine& engine);

// As a batch of one query.
absl::StatusOr<Batch> ReadFlowField(const v1::GetFlowFieldRequest& request, Engine& engine);

// Whether the message itself has no unknown field. Unlike RefuseUnknownFields it looks no deeper,
// and costs next to nothing.
template <typename Message>
bool KnownAtTopLevel(const Message& message) {
  static const google::protobuf::Reflection* const kReflection = Message::GetReflection();
  return kReflection->GetUnknownFields(message).empty();
}

}  // namespace wayline::server
