#include "server/catalog/receipt_book.h"

namespace wayline::server {
namespace {

std::size_t ReceiptBytes(const Receipt& receipt) {
  return 2 * sizeof(Receipt) + receipt.request_id.size();  // Its place in the table included.
}

}  // namespace

std::optional<Receipt> ReceiptBook::Find(std::string_view request_id) const {
  const auto found = by_id_.find(request_id);
  if (found == by_id_.end()) return std::nullopt;
  return *found->second;
}

void ReceiptBook::Add(Receipt receipt) {
  const Receipt& kept = receipts_.emplace_back(std::move(receipt));
  by_id_[kept.request_id] = &kept;
  bytes_ += ReceiptBytes(kept);
}

void ReceiptBook::DropExpired() {
  const auto now = std::chrono::system_clock::now();
  for (; !receipts_.empty() && receipts_.front().expires <= now; receipts_.pop_front()) {
    by_id_.erase(receipts_.front().request_id);
    bytes_ -= ReceiptBytes(receipts_.front());
  }
}

}  // namespace wayline::server
