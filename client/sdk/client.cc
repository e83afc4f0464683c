#include "wayline/client.h"

#include <algorithm>
#include <functional>
#include <random>
#include <thread>
#include <utility>

#include "absl/strings/str_cat.h"
#include "client/sdk/call.h"
#include "client/sdk/route.h"

namespace wayline {
namespace {

using internal::Call;
using internal::Clock;
using internal::Route;

// Whether a call may be sent again when nobody knows if the server carried it out.
enum class Repeat { kSafe, kUnsafe };

// Runs `exchange` on a started call, and again on another while the server is away. The exchange
// must read until a read fails.
absl::Status RunCall(const Route& route, std::string_view method, Repeat repeat,
                     const std::function<void(Call&)>& exchange) {
  const Clock::time_point deadline = Clock::now() + route.options.call_timeout;
  Clock::time_point give_up = deadline;
  internal::Backoff backoff;
  while (true) {
    Call call(route.channel, route.options.route, method, deadline);
    const bool started = call.Start();
    if (started) exchange(call);
    absl::Status status = call.Finish();
    if (!absl::IsUnavailable(status)) return status;
    if (started && repeat == Repeat::kUnsafe) {
      return absl::UnavailableError(
          absl::StrCat(status.message(), "; check whether the change was made before you retry"));
    }
    give_up = std::min(give_up, Clock::now() + route.options.connect_timeout);
    const Clock::duration pause = backoff.Next();
    if (Clock::now() + pause >= give_up) return status;
    std::this_thread::sleep_for(pause);
  }
}

// Reads a call's one response, or the merger of its many.
template <typename Response>
void ReadAll(Call& call, Response& whole) {
  whole.Clear();
  if (!call.Read(whole)) return;
  for (Response piece; call.Read(piece);) whole.MergeFrom(piece);
}

template <typename Response>
absl::StatusOr<Response> Ask(const Route& route, std::string_view method,
                             const Call::Message& request, Repeat repeat = Repeat::kSafe) {
  Response response;
  absl::Status status = RunCall(route, method, repeat, [&](Call& call) {
    call.WriteLast(request);
    ReadAll(call, response);
  });
  if (!status.ok()) return status;
  return response;
}

template <typename Item, typename Response, typename Request>
absl::StatusOr<std::vector<Item>> AskAllPages(
    const Route& route, std::string_view method, Request request,
    google::protobuf::RepeatedPtrField<Item>* (Response::*items)()) {
  std::vector<Item> all;
  do {
    absl::StatusOr<Response> page = Ask<Response>(route, method, request);
    if (!page.ok()) return page.status();
    for (Item& item : *std::invoke(items, *page)) all.push_back(std::move(item));
    request.set_page_token(page->next_page_token());
  } while (!request.page_token().empty());
  return all;
}

template <typename Response>
absl::StatusOr<v1::MapInfo> MapOf(absl::StatusOr<Response> response) {
  if (!response.ok()) return response.status();
  return std::move(*response->mutable_map());
}

absl::StatusOr<std::uint64_t> Release(const Route& route,
                                      const v1::ReleaseSeekersRequest& request) {
  const auto response = Ask<v1::ReleaseSeekersResponse>(route, "SeekerService/ReleaseSeekers",
                                                        request, Repeat::kUnsafe);
  if (!response.ok()) return response.status();
  return response->released();
}

std::string NewRequestId() {
  std::random_device random;
  std::string id;
  for (int word = 0; word < 4; ++word) absl::StrAppend(&id, absl::Hex(random(), absl::kZeroPad8));
  return id;
}

std::size_t AreaOf(const v1::Layout& layout) {
  return static_cast<std::size_t>(std::max(layout.width(), 0)) * std::max(layout.height(), 0);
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

const ClientOptions& Client::options() const { return route_->options; }

ConnectionState Client::state() const { return route_->channel.state(); }

PendingBatch Client::Submit(v1::Batch batch) const { return Submit(std::move(batch), nullptr); }

PendingBatch Client::Submit(v1::Batch batch, ResultsCallback on_done) const {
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

absl::StatusOr<v1::GetFlowFieldResponse> Client::GetFlowField(
    const v1::GetFlowFieldRequest& request) const {
  auto field = Ask<v1::GetFlowFieldResponse>(*route_, "PathService/GetFlowField", request);
  if (field.ok() && (field->costs_size() != std::int64_t{field->width()} * field->height() ||
                     field->directions_size() != field->costs_size())) {
    return absl::InternalError("the field that the server sent does not cover the map");
  }
  return field;
}

absl::StatusOr<std::vector<v1::Algorithm>> Client::ListAlgorithms() const {
  const auto response = Ask<v1::ListAlgorithmsResponse>(*route_, "PathService/ListAlgorithms",
                                                        v1::ListAlgorithmsRequest());
  if (!response.ok()) return response.status();
  return std::vector(response->algorithms().begin(), response->algorithms().end());
}

absl::StatusOr<v1::MapInfo> Client::PutMap(const v1::PutMapHeader& header,
                                           std::span<const std::uint8_t> cells) const {
  constexpr std::size_t kChunkBytes = std::size_t{1} << 20;
  if (cells.empty() || cells.size() != AreaOf(header.layout())) {
    return absl::InvalidArgumentError(absl::StrCat(cells.size(), " cells do not make a map of ",
                                                   header.layout().width(), " x ",
                                                   header.layout().height()));
  }
  v1::PutMapResponse response;
  absl::Status status = RunCall(*route_, "MapService/PutMap", Repeat::kUnsafe, [&](Call& call) {
    v1::PutMapRequest request;
    *request.mutable_header() = header;
    bool open = call.Write(request);
    for (std::span rest = cells; open && !rest.empty();) {
      const std::size_t size = std::min(rest.size(), kChunkBytes);
      request.mutable_cells()->assign(reinterpret_cast<const char*>(rest.data()), size);
      rest = rest.subspan(size);
      open = rest.empty() ? call.WriteLast(request) : call.Write(request);
    }
    ReadAll(call, response);
  });
  if (!status.ok()) return status;
  return std::move(*response.mutable_map());
}

absl::StatusOr<v1::MapInfo> Client::GetMap(std::string_view name, std::uint64_t min_version) const {
  v1::GetMapRequest request;
  request.set_name(std::string(name));
  request.set_min_version(min_version);
  return MapOf(Ask<v1::GetMapResponse>(*route_, "MapService/GetMap", request));
}

absl::StatusOr<MapData> Client::ReadMap(std::string_view name, std::uint64_t min_version) const {
  v1::ReadMapRequest request;
  request.set_name(std::string(name));
  request.set_min_version(min_version);
  MapData map;
  absl::Status status = RunCall(*route_, "MapService/ReadMap", Repeat::kSafe, [&](Call& call) {
    map = {};
    call.WriteLast(request);
    for (v1::ReadMapResponse chunk; call.Read(chunk);) {
      if (chunk.has_map()) map.info = chunk.map();
      map.cells.insert(map.cells.end(), chunk.cells().begin(), chunk.cells().end());
    }
  });
  if (!status.ok()) return status;
  if (map.cells.empty() || map.cells.size() != AreaOf(map.info.layout()) ||
      std::ranges::max(map.cells) >= map.info.layout().legend_size()) {
    return absl::InternalError("the cells that the server sent do not match the map's layout");
  }
  return map;
}

absl::StatusOr<std::vector<v1::MapInfo>> Client::ListMaps() const {
  return AskAllPages(*route_, "MapService/ListMaps", v1::ListMapsRequest(),
                     &v1::ListMapsResponse::mutable_maps);
}

absl::Status Client::DeleteMap(std::string_view name, std::uint64_t if_uid) const {
  v1::DeleteMapRequest request;
  request.set_name(std::string(name));
  request.set_if_uid(if_uid);
  return Ask<v1::DeleteMapResponse>(*route_, "MapService/DeleteMap", request, Repeat::kUnsafe)
      .status();
}

absl::StatusOr<v1::EditMapResponse> Client::EditMap(v1::EditMapRequest edit) const {
  if (edit.request_id().empty()) edit.set_request_id(NewRequestId());
  return Ask<v1::EditMapResponse>(*route_, "MapService/EditMap", edit);
}

absl::StatusOr<v1::MapInfo> Client::ForkMap(std::string_view name, std::string_view new_name,
                                            const v1::Lifetime& lifetime,
                                            std::uint64_t min_version) const {
  v1::ForkMapRequest request;
  request.set_name(std::string(name));
  request.set_new_name(std::string(new_name));
  *request.mutable_lifetime() = lifetime;
  request.set_min_version(min_version);
  return MapOf(Ask<v1::ForkMapResponse>(*route_, "MapService/ForkMap", request, Repeat::kUnsafe));
}

absl::StatusOr<std::vector<v1::Obstacle>> Client::ListObstacles(std::string_view map) const {
  v1::ListObstaclesRequest request;
  request.set_name(std::string(map));
  return AskAllPages(*route_, "MapService/ListObstacles", request,
                     &v1::ListObstaclesResponse::mutable_obstacles);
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
