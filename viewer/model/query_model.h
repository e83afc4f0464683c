#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "viewer/model/connection.h"
#include "viewer/model/explainer.h"
#include "viewer/model/flow_field.h"
#include "viewer/model/query_form.h"
#include "viewer/model/trace_player.h"

namespace wayline::viewer {

// Asks the form's question again whenever the form or the map changes, one batch at a time.
class QueryModel {
 public:
  explicit QueryModel(const Connection& connection)
      : connection_(connection), flow_(connection), explainer_(connection) {}
  QueryModel(const QueryModel&) = delete;
  QueryModel& operator=(const QueryModel&) = delete;
  ~QueryModel() { batch_.Cancel(); }

  void Update(const v1::MapInfo& map);

  bool busy() const { return job_.running() || flow_.busy() || explainer_.busy(); }
  // The latest result of a contender, timed without a trace. Null if it has none yet.
  const v1::Result* ResultOf(int contender) const;
  // The way of the target to intercept. It has no points if there is none, and then the problem
  // says why.
  const v1::PathAnswer& route() const { return route_; }
  const std::string& route_problem() const { return route_problem_; }
  TracePlayer& trace() { return trace_; }
  FlowFieldModel& flow() { return flow_; }
  const FlowFieldModel& flow() const { return flow_; }
  // Of the selected contender's result.
  const Explainer& explainer() const { return explainer_; }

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
  void Send(v1::Batch batch);
  void HearRoute(const Results& legs, const v1::MapInfo& map);
  void Hear(Results results);

  const Connection& connection_;
  Question asked_;
  double asked_at_ = 0;
  PendingBatch batch_;
  Job<Results> job_;
  bool routing_ = false;  // The job finds the route, and the question follows.
  v1::PathAnswer route_;
  std::string route_problem_;

  std::vector<Contender> answered_;
  Results results_;
  TracePlayer trace_;
  FlowFieldModel flow_;
  v1::Group selected_request_;
  Explainer explainer_;
};

}  // namespace wayline::viewer
