#include <thread>

#include "absl/cleanup/cleanup.h"
#include "server/rpc/gate.h"
#include "server/rpc/map_watch.h"
#include "server/rpc/query_feed.h"
#include "server/rpc/services.h"
#include "wayline/v1/watch.grpc.pb.h"

namespace wayline::server {
namespace {

class WatchService : public v1::WatchService::StreamedService {
 public:
  explicit WatchService(const Backend& backend) : backend_(backend), gate_(backend.gate) {}

  grpc::Status StreamedWatchMap(
      grpc::ServerContext* call,
      grpc::ServerSplitStreamer<v1::WatchMapRequest, v1::WatchMapResponse>* stream) override {
    return gate_.ServerStream(*call, Access::kRead, *stream, [&](const auto& request) {
      return StreamMapChanges(
          backend_, request,
          [&](const v1::WatchMapResponse& response) {
            return MayGoOn(*call).ok() &&
                   gate_.Transfer(*call, [&] { return stream->Write(response); });
          },
          [&] { return MayGoOn(*call); });
    });
  }

  grpc::Status StreamedWatchQueries(
      grpc::ServerContext* call,
      grpc::ServerSplitStreamer<v1::WatchQueriesRequest, v1::WatchQueriesResponse>* stream)
      override {
    return gate_.ServerStream(*call, Access::kRead, *stream, [&](const auto& request) {
      const auto watcher = std::make_shared<QueryWatcher>(request);
      backend_.feed.Add(watcher);
      const absl::Cleanup leave = [&] { backend_.feed.Remove(watcher); };
      while (gate_.Transfer(*call, [&] { return stream->Write(watcher->Take()); })) {
        std::this_thread::sleep_for(QueryWatcher::kInterval);
        if (absl::Status status = MayGoOn(*call); !status.ok()) return status;
      }
      return absl::CancelledError("the client stopped reading");
    });
  }

 private:
  absl::Status MayGoOn(const grpc::ServerContext& call) const {
    if (call.IsCancelled()) return absl::CancelledError("the client has gone");
    if (gate_.closed()) return ShuttingDown();
    return gate_.Authorize(call, Access::kRead);
  }

  const Backend& backend_;
  Gate& gate_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeWatchService(const Backend& backend) {
  return std::make_unique<WatchService>(backend);
}

}  // namespace wayline::server
