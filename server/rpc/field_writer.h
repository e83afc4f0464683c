#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "server/runtime/batch.h"
#include "wayline/v1/paths.pb.h"

namespace wayline::server {

// Turns a flow field into responses, one at a time, so that its full size is never in memory.
class FieldWriter {
 public:
  // Takes the field out of `reply`, and all that it needs of the snapshot.
  FieldWriter(const v1::GetFlowFieldRequest& request, Reply& reply);

  // Gives `write` each serialised GetFlowFieldResponse. False as soon as that is.
  bool WriteAll(absl::FunctionRef<bool(std::string)> write) const;

 private:
  // The lists of `rows`, a part of the sheet, as fields of a response.
  std::string Serialise(Rect rows) const;

  const v1::FieldForm form_;
  const FlowField field_;
  std::vector<Rect> parts_;  // What is sent of each floor, on the sheet.
  v1::GetFlowFieldResponse head_;
  std::vector<std::string> link_responses_;
  MemoryCharge charge_{MemoryUse::kWork};
};

}  // namespace wayline::server
