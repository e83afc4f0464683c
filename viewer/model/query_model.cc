#include "viewer/model/query_model.h"

#include <utility>

#include "viewer/model/describe.h"

namespace wayline::viewer {

void QueryModel::Update(const v1::MapInfo& map) {
  // A quick search is left to finish, so that paths follow a drag.
  constexpr double kPatienceSeconds = 0.5;
  form.FitTo(map.layout());
  flow_.Update(form, map);
  explainer_.Update();
  if (auto results = job_.Take()) {
    if (routing_) {
      HearRoute(*results, map);
    } else {
      Hear(*std::move(results));
    }
  }
  if (!form.intercept || !form.complete()) {
    route_.Clear();
    route_problem_.clear();
  }
  if (job_.running() && form != asked_.form &&
      (!form.complete() || connection_.now() - asked_at_ > kPatienceSeconds)) {
    batch_.Cancel();
    job_ = {};
    asked_ = {};
  }
  if (!form.complete()) {
    asked_ = {};
    if (!results_.empty()) Hear({});
    return;
  }
  Question question{form, map.uid(), map.version(), connection_.epoch()};
  if (job_.running() || !connection_.connected() || question == asked_) return;
  asked_ = std::move(question);
  asked_at_ = connection_.now();
  routing_ = form.intercept;
  if (!routing_) return Ask(map);
  v1::Batch batch;
  *batch.add_groups() = form.ToRouteGroup(map);
  Send(std::move(batch));
}

void QueryModel::HearRoute(const Results& legs, const v1::MapInfo& map) {
  routing_ = false;
  route_.Clear();
  route_problem_.clear();
  for (const v1::Result& leg : legs) {
    if (leg.path().outcome() == v1::OUTCOME_FOUND) continue;
    route_problem_ = "The target cannot walk its route. " + ExplainOutcome(leg);
    return Hear({});
  }
  route_ = JoinLegs(legs);
  Ask(map);
}

void QueryModel::Ask(const v1::MapInfo& map) {
  const QueryForm& asked = asked_.form;
  v1::Batch batch;
  for (const Contender& contender : asked.contenders) {
    *batch.add_groups() = asked.ToGroup(map, contender, route_);
  }
  selected_request_ = batch.groups(asked.selected);
  // Recording slows a search, so the trace comes from a run of its own.
  const Contender& selected = asked.contenders[asked.selected];
  if (asked.show_search && connection_.CanTrace(selected.algorithm)) {
    v1::Group& traced = *batch.add_groups() = asked.ToGroup(map, selected, route_);
    traced.mutable_options()->set_max_trace_events(kMaxTraceEvents);
  }
  Send(std::move(batch));
}

void QueryModel::Send(v1::Batch batch) {
  batch_ = connection_.client().Submit(std::move(batch));
  job_.Start(connection_.background(), [pending = batch_]() mutable { return pending.Take(); });
}

void QueryModel::Hear(Results results) {
  answered_ = asked_.form.contenders;
  v1::Trace trace;
  if (results.size() > answered_.size()) {
    trace.Swap(results.back().mutable_path()->mutable_trace());
    results.pop_back();
  }
  trace_.Load(std::move(trace));
  results_ = std::move(results);
  if (results_.empty()) return explainer_.Forget();
  explainer_.Explain(selected_request_, results_[asked_.form.selected]);
}

const v1::Result* QueryModel::ResultOf(int contender) const {
  const bool answered = contender < std::ssize(results_) &&
                        answered_[contender].algorithm == form.contenders[contender].algorithm;
  return answered ? &results_[contender] : nullptr;
}

}  // namespace wayline::viewer
