#include "viewer/model/live_map.h"

#include <utility>

namespace wayline::viewer {

void LiveMap::Update() {
  constexpr double kRetrySeconds = 1;
  if (name_.empty()) return;
  if (features_ != connection_.features()) {
    features_ = connection_.features();
    feed_.reset();
    copy_.reset();  // It may lack its links.
    retry_at_ = 0;
  }
  if (!feed_ && connection_.connected() && connection_.now() >= retry_at_) Subscribe();
  if (!feed_) return;
  for (absl::StatusOr<News>& news : feed_->Take()) {
    const bool arrived = news.ok();
    status_ = arrived ? Apply(*std::move(news)) : news.status();
    if (status_.ok()) continue;
    // A copy that an update does not fit is fetched anew.
    if (arrived || absl::IsNotFound(status_)) copy_.reset();
    feed_.reset();
    retry_at_ = connection_.now() + kRetrySeconds;
    return;
  }
}

void LiveMap::Subscribe() {
  MapWatch watch = connection_.client().WatchMap(name_, copy_ ? copy_->info().uid() : 0,
                                                 copy_ ? copy_->info().version() : 0,
                                                 copy_ ? copy_->data().digest : 0);
  const auto next = [watch]() mutable -> absl::StatusOr<News> {
    absl::StatusOr<v1::WatchMapResponse> update = watch.Next();
    if (!update.ok()) return update.status();
    if (!update->has_snapshot()) return News(*std::move(update));
    absl::StatusOr<MapCopy> copy = MapCopy::FromSnapshot(*update);
    if (!copy.ok()) return copy.status();
    return News(*std::move(copy));
  };
  feed_.emplace(connection_.background(), next, [watch]() mutable { watch.Cancel(); });
}

absl::Status LiveMap::Apply(News news) {
  if (auto* snapshot = std::get_if<MapCopy>(&news)) {
    copy_.emplace(std::move(*snapshot));
    return absl::OkStatus();
  }
  if (!copy_) return absl::InternalError("the server sent an edit before the map");
  return copy_->Apply(std::get<v1::WatchMapResponse>(news));
}

}  // namespace wayline::viewer
