// Blocking calls: a request, and all of its responses.
#pragma once

#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "client/sdk/call.h"
#include "client/sdk/route.h"

namespace wayline::internal {

// Whether a call may be sent again when nobody knows if the server carried it out.
enum class Repeat { kSafe, kUnsafe };

// Runs `exchange` on a started call, and again on another while the server is away. The exchange
// must read until a read fails.
absl::Status RunCall(const Route& route, std::string_view method, Repeat repeat,
                     const std::function<void(Call&)>& exchange);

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

}  // namespace wayline::internal
