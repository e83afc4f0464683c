#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "google/protobuf/repeated_field.h"

namespace wayline::server {

// What one response may carry, well under gRPC's default limit of 4 MiB.
inline constexpr std::size_t kResponseBytes = std::size_t{1} << 20;

// The size of a page of a list, given what the request asked for.
inline absl::StatusOr<int> PageSize(int requested) {
  constexpr int kMost = 1000;
  if (requested < 0) return absl::InvalidArgumentError("page_size must not be negative");
  return requested == 0 ? kMost : std::min(requested, kMost);
}

// Moves items into a page until it is full by count or by size, and returns the next page's token:
// the last key in this one. `items` holds one more than `size` if the list goes on.
template <typename Item, typename Message, typename Convert>
std::string FillPage(const std::vector<Item>& items, int size,
                     google::protobuf::RepeatedPtrField<Message>& page,
                     const std::string& (Message::*key)() const, Convert convert) {
  std::size_t bytes = 0;
  for (const Item& item : items) {
    if (page.size() == size || bytes >= kResponseBytes) return (*page.rbegin().*key)();
    convert(item, *page.Add());
    bytes += page.rbegin()->ByteSizeLong();
  }
  return "";
}

}  // namespace wayline::server
