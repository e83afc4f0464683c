#include "viewer/model/query_model.h"

#include <utility>

namespace wayline::viewer {

void QueryModel::Update(const v1::MapInfo& map) {
  // A quick search is left to finish, so that paths follow a drag.
  constexpr double kPatienceSeconds = 0.5;
  flow_.Update(form, map);
  if (auto results = job_.Take()) Hear(*std::move(results));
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
  Ask(map);
}

void QueryModel::Ask(const v1::MapInfo& map) {
  v1::Batch batch;
  for (const Contender& contender : form.contenders) {
    *batch.add_groups() = form.ToGroup(map, contender);
  }
  // Recording slows a search, so the trace comes from a run of its own.
  const Contender& selected = form.contenders[form.selected];
  if (form.show_search && connection_.CanTrace(selected.algorithm)) {
    v1::Group& traced = *batch.add_groups() = form.ToGroup(map, selected);
    traced.mutable_options()->set_max_trace_events(kMaxTraceEvents);
  }
  asked_at_ = connection_.now();
  batch_ = connection_.client().Submit(std::move(batch));
  job_.Start(connection_.background(), [batch = batch_]() mutable { return batch.Take(); });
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
}

const v1::Result* QueryModel::ResultOf(int contender) const {
  const bool answered = contender < std::ssize(results_) &&
                        answered_[contender].algorithm == form.contenders[contender].algorithm;
  return answered ? &results_[contender] : nullptr;
}

}  // namespace wayline::viewer
