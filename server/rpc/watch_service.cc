#include <thread>

#include "absl/cleanup/cleanup.h"
#include "server/rpc/gated_service.h"
#include "server/rpc/map_watch.h"
#include "server/rpc/query_feed.h"
#include "server/rpc/services.h"
#include "wayline/v1/watch.grpc.pb.h"

namespace wayline::server {
namespace {

class WatchService final : public GatedService<v1::WatchService> {
 public:
  explicit WatchService(const Backend& backend) : GatedService(backend.gate), backend_(backend) {
    ServerStream(Access::kRead, &WatchService::SendChanges);
    ServerStream(Access::kRead, &WatchService::SendQueries);
  }

 private:
  absl::Status SendChanges(Call& call, const v1::WatchMapRequest& request) {
    return StreamMapChanges(
        backend_, request,
        [&](const v1::WatchMapResponse& response) {
          return MayGoOn(call).ok() && call.Write(response);
        },
        [&] { return MayGoOn(call); });
  }

  absl::Status SendQueries(Call& call, const v1::WatchQueriesRequest& request) {
    const auto watcher = std::make_shared<QueryWatcher>(request);
    backend_.feed.Add(watcher);
    const absl::Cleanup leave = [&] { backend_.feed.Remove(watcher); };
    while (call.Write(watcher->Take())) {
      std::this_thread::sleep_for(QueryWatcher::kInterval);
      if (absl::Status status = MayGoOn(call); !status.ok()) return status;
    }
    return absl::CancelledError("the client stopped reading");
  }

  absl::Status MayGoOn(const Call& call) const {
    if (call.cancelled()) return absl::CancelledError("the client has gone");
    return backend_.gate.closed() ? ShuttingDown() : call.Authorize();
  }

  const Backend& backend_;
};

}  // namespace

std::unique_ptr<grpc::Service> MakeWatchService(const Backend& backend) {
  return std::make_unique<WatchService>(backend);
}

}  // namespace wayline::server
