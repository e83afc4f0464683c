#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "server/storage/postgres_connection.h"
#include "server/storage/store.h"

namespace wayline::server {

// How the servers that share a PostgreSQL store tell one another which map has changed.
// Thread-safe, but for Listen.
class PostgresListener {
 public:
  // Sets `available`, which must outlive this, as the database answers or not.
  PostgresListener(std::string url, std::atomic<bool>& available)
      : url_(std::move(url)), available_(available) {}

  // As Store::Listen.
  void Listen(const Store::Listener& listener);

  // Tells the other servers, if the connection's open transaction commits.
  void Announce(PostgresConnection& connection, std::string_view map) const;
  // After a commit whose outcome is unknown, of which this server must hear like any other.
  void DisownAnnouncements();

 private:
  // Until the connection fails.
  void ListenOnce(const Store::Listener& listener, const std::stop_token& stop);
  // Passes on the news that comes within a tick. True if a probe was among it.
  bool Relay(PostgresConnection& connection, const Store::Listener& listener);
  // Whether a notification from another connection reaches this one.
  bool Hears(PostgresConnection& connection, const Store::Listener& listener,
             const std::stop_token& stop);

  const std::string url_;
  std::atomic<bool>& available_;
  const std::uint64_t probe_channel_ = NewStoreId();
  std::atomic<std::uint64_t> sender_ = NewStoreId();  // Marks this server's own announcements.
  std::atomic<bool> may_have_missed_ = false;
  bool deaf_ = false;  // The last probe was lost. Only the thread uses this.
  std::jthread thread_;
};

}  // namespace wayline::server
