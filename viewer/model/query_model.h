#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/model/connection.h"
#include "viewer/model/flow_field.h"
#include "viewer/model/query_form.h"
#include "viewer/model/trace_player.h"

namespace wayline::viewer {

// Asks the form's question again whenever the form or the map changes, one batch at a time.
class QueryModel {
 public:
  explicit QueryModel(const Connection& connection) : connection_(connection), flow_(connection) {}
  QueryModel(const QueryModel&) = delete;
  QueryModel& operator=(const QueryModel&) = delete;
  ~QueryModel() { batch_.Cancel(); }

  void Update(const v1::MapInfo& map);

  bool busy() const { return job_.running() || flow_.busy(); }
  // The latest result of a contender, timed without a trace. Null if it has none yet.
  const v1::Result* ResultOf(int contender) const;
  TracePlayer& trace() { return trace_; }
  FlowFieldModel& flow() { return flow_; }
  const FlowFieldModel& flow() const { return flow_; }

  QueryForm form;

 private:
  struct Question {
    QueryForm form;
    std::uint64_t map_uid = 0;
    std::uint64_t map_version = 0;
    int epoch = 0;

    friend bool operator==(const Question&, const Question&) = default;
  };

  void Ask(const v1::MapInfo& map);
  void Hear(Results results);

  const Connection& connection_;
  Question asked_;
  double asked_at_ = 0;
  PendingBatch batch_;
  Job<Results> job_;

  std::vector<Contender> answered_;
  Results results_;
  TracePlayer trace_;
  FlowFieldModel flow_;
};

}  // namespace wayline::viewer
