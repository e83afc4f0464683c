#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "server/storage/store.h"

namespace wayline::server {

// Receipts in memory, for edits that are not in a store.
class ReceiptBook {
 public:
  std::optional<Receipt> Find(std::string_view request_id) const;
  // The id must be new.
  void Add(Receipt receipt);
  void DropExpired();

  const std::deque<Receipt>& receipts() const { return receipts_; }
  std::size_t bytes() const { return bytes_; }

 private:
  std::deque<Receipt> receipts_;  // Oldest first.
  absl::flat_hash_map<std::string_view, const Receipt*> by_id_;
  std::size_t bytes_ = 0;
};

}  // namespace wayline::server
