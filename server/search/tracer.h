#pragma once

#include <cstddef>

#include "server/search/query.h"
#include "server/search/result.h"

namespace wayline::server {

// Compiles to nothing.
struct NullTracer {
  void Record(Cell /*cell*/, TraceEvent /*event*/) const {}
};

// Keeps a search's first events in its result. Copies write to the same result.
class RecordingTracer {
 public:
  RecordingTracer(SearchResult& result, std::size_t max_events)
      : result_(&result), max_events_(max_events) {}

  void Record(Cell cell, TraceEvent event) const {
    if (result_->trace.size() < max_events_) {
      result_->trace.push_back({cell, event});
    } else {
      result_->trace_truncated = true;
    }
  }

 private:
  SearchResult* result_;
  std::size_t max_events_;
};

// Calls search(tracer) with the tracer that the options ask for.
template <typename Search>
void WithTracer(const PathOptions& options, SearchResult& result, Search search) {
  if (options.max_trace_events > 0) {
    search(RecordingTracer(result, options.max_trace_events));
  } else {
    search(NullTracer{});
  }
}

}  // namespace wayline::server
