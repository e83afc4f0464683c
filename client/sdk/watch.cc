#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "client/sdk/call.h"
#include "client/sdk/route.h"
#include "wayline/client.h"

namespace wayline {
namespace {

using internal::Clock;

// Reads whole updates, and moves the request's cursor past each one.
bool ReadUpdate(internal::Call& call, v1::WatchMapRequest& request, v1::WatchMapResponse& update) {
  if (!call.Read(update)) return false;
  while (update.continued()) {
    v1::WatchMapResponse piece;
    if (!call.Read(piece)) return false;
    if (piece.has_snapshot()) update.Clear();
    update.MergeFrom(piece);
    update.set_continued(piece.continued());
  }
  request.set_uid(update.uid());
  request.set_version(update.version());
  request.set_digest(update.digest());
  return true;
}

bool ReadUpdate(internal::Call& call, v1::WatchQueriesRequest& /*request*/,
                v1::WatchQueriesResponse& update) {
  return call.Read(update);
}

// A replica of release 1 refuses a cursor with a digest. True if it is worth asking for a snapshot.
bool DropCursor(v1::WatchMapRequest& request) {
  if (request.digest() == 0 || request.version() == 0) return false;
  request.clear_version();
  request.clear_digest();
  return true;
}

bool DropCursor(v1::WatchQueriesRequest& /*request*/) { return false; }

template <typename Request, typename Update>
class ResumingWatch final : public internal::WatchSource<Update> {
 public:
  ResumingWatch(const internal::Route& route, const char* method, Request request)
      : channel_(route.channel.Another()),
        route_(route.options.route),
        method_(method),
        request_(std::move(request)) {}

  absl::StatusOr<Update> Next() override {
    // A stream that held this long was a reunion, even if the map had nothing to tell.
    constexpr std::chrono::seconds kSettled(1);
    internal::Backoff backoff;
    std::optional<Clock::time_point> away_since;
    while (!Cancelled()) {
      const bool open = call_ != nullptr || Open();
      const Clock::time_point opened = Clock::now();
      if (Update update; open && ReadUpdate(*call_, request_, update)) return update;

      const absl::Status status = Close();
      if (Cancelled()) break;
      if (absl::IsInvalidArgument(status) && DropCursor(request_)) continue;
      if (!absl::IsUnavailable(status)) return status;
      const Clock::time_point now = Clock::now();
      if (!away_since || now - opened > kSettled) away_since = now;
      if (now - *away_since >= channel_.options().connect_timeout) return status;
      std::unique_lock lock(mutex_);
      was_cancelled_.wait_for(lock, backoff.Next(), [&] { return cancelled_; });
    }
    return absl::CancelledError("the watch was cancelled");
  }

  void Cancel() override {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    if (call_) call_->Cancel();
    was_cancelled_.notify_all();
  }

 private:
  bool Cancelled() {
    const std::lock_guard lock(mutex_);
    return cancelled_;
  }

  bool Open() {
    {
      const std::lock_guard lock(mutex_);
      call_ = std::make_unique<internal::Call>(channel_, route_, method_);
      if (cancelled_) call_->Cancel();
    }
    if (!call_->Start()) return false;
    call_->WriteLast(request_);  // If this fails, so does the first read.
    return true;
  }

  absl::Status Close() {
    absl::Status status = call_->Finish(/*lasting=*/true);
    const std::lock_guard lock(mutex_);
    call_.reset();
    return status.ok() ? absl::UnavailableError("the server closed the watch") : status;
  }

  const internal::Channel channel_;
  const std::string route_;
  const char* const method_;
  Request request_;

  std::mutex mutex_;
  std::condition_variable was_cancelled_;
  bool cancelled_ = false;
  // Changed only by the reading thread, under `mutex_`.
  std::unique_ptr<internal::Call> call_;
};

}  // namespace

MapWatch Client::WatchMap(std::string_view name, std::uint64_t uid, std::uint64_t version,
                          std::uint64_t digest) const {
  v1::WatchMapRequest request;
  request.set_name(std::string(name));
  request.set_uid(uid);
  request.set_version(version);
  request.set_digest(digest);
  route_->OptIn(request);
  return MapWatch(std::make_shared<ResumingWatch<v1::WatchMapRequest, v1::WatchMapResponse>>(
      *route_, "WatchService/WatchMap", std::move(request)));
}

QueryWatch Client::WatchQueries(const v1::WatchQueriesRequest& filter) const {
  v1::WatchQueriesRequest request = filter;
  route_->OptIn(request);
  return QueryWatch(
      std::make_shared<ResumingWatch<v1::WatchQueriesRequest, v1::WatchQueriesResponse>>(
          *route_, "WatchService/WatchQueries", std::move(request)));
}

}  // namespace wayline
