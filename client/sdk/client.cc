#include "wayline/client.h"

#include <utility>

#include "client/sdk/ask.h"
#include "client/sdk/route.h"

namespace wayline {
namespace {

using internal::Ask;
using internal::AskAllPages;
using internal::Repeat;
using internal::Route;

absl::StatusOr<std::uint64_t> Release(const Route& route,
                                      const v1::ReleaseSeekersRequest& request) {
  const auto response = Ask<v1::ReleaseSeekersResponse>(route, "SeekerService/ReleaseSeekers",
                                                        request, Repeat::kUnsafe);
  if (!response.ok()) return response.status();
  return response->released();
}

}  // namespace

absl::StatusOr<Client> Client::Connect(ClientOptions options) {
  absl::StatusOr<internal::Channel> channel = internal::Channel::Open(options);
  if (!channel.ok()) return channel.status();
  channel->state();  // Starts connecting.
  auto network = std::make_shared<internal::NetworkThread>(*channel);
  return Client(
      std::make_shared<Route>(Route{std::move(options), *std::move(channel), std::move(network)}));
}

Client Client::WithRoute(std::string_view key) const {
  auto route = std::make_shared<Route>(*route_);
  route->options.route = key;
  return Client(std::move(route));
}

Client Client::WithFeatures(Features features) const {
  auto route = std::make_shared<Route>(*route_);
  route->options.features = std::move(features);
  return Client(std::move(route));
}

const ClientOptions& Client::options() const { return route_->options; }

ConnectionState Client::state() const { return route_->channel.state(); }

PendingBatch Client::Submit(v1::Batch batch) const { return Submit(std::move(batch), nullptr); }

PendingBatch Client::Submit(v1::Batch batch, ResultsCallback on_done) const {
  for (v1::Group& group : *batch.mutable_groups()) route_->OptIn(group);
  return route_->network->Submit(route_->options.route, std::move(batch), std::move(on_done));
}

Results Client::Answer(v1::Batch batch) const { return Submit(std::move(batch)).Take(); }

Results Client::Answer(v1::Group group) const {
  v1::Batch batch;
  *batch.add_groups() = std::move(group);
  return Answer(std::move(batch));
}

absl::StatusOr<v1::PathAnswer> Client::FindPath(std::string_view map, Cell start, Cell goal) const {
  v1::Batch batch;
  AddPath(AddGroup(batch, map), start, goal);
  Results results = Answer(std::move(batch));
  if (results.front().has_error()) return StatusOf(results.front());
  return std::move(*results.front().mutable_path());
}

absl::StatusOr<std::vector<v1::Algorithm>> Client::ListAlgorithms() const {
  const auto response = Ask<v1::ListAlgorithmsResponse>(*route_, "PathService/ListAlgorithms",
                                                        v1::ListAlgorithmsRequest());
  if (!response.ok()) return response.status();
  return std::vector(response->algorithms().begin(), response->algorithms().end());
}

absl::StatusOr<std::vector<v1::SeekerInfo>> Client::ListSeekers(std::string_view map) const {
  v1::ListSeekersRequest request;
  request.set_map(std::string(map));
  return AskAllPages(*route_, "SeekerService/ListSeekers", request,
                     &v1::ListSeekersResponse::mutable_seekers);
}

absl::StatusOr<v1::GetSeekerResponse> Client::GetSeeker(std::string_view map,
                                                        std::string_view id) const {
  v1::GetSeekerRequest request;
  request.set_map(std::string(map));
  request.set_id(std::string(id));
  route_->OptIn(request);
  return Ask<v1::GetSeekerResponse>(*route_, "SeekerService/GetSeeker", request);
}

absl::StatusOr<std::uint64_t> Client::ReleaseSeekers(std::string_view map,
                                                     std::span<const std::string> ids) const {
  if (ids.empty()) return 0;
  v1::ReleaseSeekersRequest request;
  request.set_map(std::string(map));
  request.mutable_ids()->Add(ids.begin(), ids.end());
  return Release(*route_, request);
}

absl::StatusOr<std::uint64_t> Client::ReleaseAllSeekers(std::string_view map) const {
  v1::ReleaseSeekersRequest request;
  request.set_map(std::string(map));
  request.set_all(true);
  return Release(*route_, request);
}

absl::StatusOr<v1::GetStatusResponse> Client::GetStatus() const {
  return Ask<v1::GetStatusResponse>(*route_, "AdminService/GetStatus", v1::GetStatusRequest());
}

}  // namespace wayline
