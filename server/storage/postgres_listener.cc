#include "server/storage/postgres_listener.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <utility>

namespace wayline::server {
namespace {

using ListenerClock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kListenerTick{100};
constexpr std::chrono::seconds kListenerHeartbeat{1};
constexpr std::chrono::seconds kProbeEvery{10};
constexpr std::chrono::seconds kLongestWaitForProbe{1};

}  // namespace

void PostgresListener::Announce(PostgresConnection& connection, std::string_view map) const {
  const std::string payload = fmt::format("{} {}", sender_.load(), map);
  connection.Run("SELECT pg_notify('wayline_maps', $1)", {payload});
}

void PostgresListener::DisownAnnouncements() {
  sender_ = NewStoreId();
  may_have_missed_ = true;
}

void PostgresListener::Listen(const Store::Listener& listener) {
  thread_ = {};
  if (!listener) return;
  thread_ = std::jthread([this, listener](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        ListenOnce(listener, stop);
      } catch (const SqlFailure&) {
        available_ = false;
      } catch (const std::bad_alloc&) {
        may_have_missed_ = true;
      }
      std::this_thread::sleep_for(kListenerTick);
    }
  });
}

void PostgresListener::ListenOnce(const Store::Listener& listener, const std::stop_token& stop) {
  PostgresConnection connection(url_);
  connection.RunScript(fmt::format("LISTEN wayline_maps; LISTEN wayline_{}", probe_channel_));
  may_have_missed_ = true;
  ListenerClock::time_point next_heartbeat;
  ListenerClock::time_point next_probe;
  while (!stop.stop_requested()) {
    if (const auto now = ListenerClock::now(); now >= next_heartbeat) {
      const bool pooled = connection.IsPooled();
      available_ = true;
      next_heartbeat = now + kListenerHeartbeat;
      // A pooler can change its mode while this stays connected.
      if (pooled && now >= next_probe) {
        next_probe = now + kProbeEvery;
        const bool was_deaf = std::exchange(deaf_, !Hears(connection, listener, stop));
        if (deaf_ && !was_deaf && !stop.stop_requested()) {
          spdlog::warn(
              "PostgreSQL's notifications do not arrive, as behind a pooler in transaction mode; "
              "polling instead, so other replicas' edits show a second or two late. Connect "
              "directly, or use the pooler's session mode");
        }
        if (was_deaf) may_have_missed_ = true;
      }
      if (pooled && deaf_) may_have_missed_ = true;
    }
    Relay(connection, listener);
  }
}

bool PostgresListener::Relay(PostgresConnection& connection, const Store::Listener& listener) {
  if (may_have_missed_.exchange(false)) listener(std::nullopt);
  bool probed = false;
  for (const std::string& payload : connection.AwaitNotifications(kListenerTick)) {
    if (payload.empty()) {
      probed = true;
    } else if (!payload.starts_with(fmt::format("{} ", sender_.load()))) {
      listener(payload.substr(payload.find(' ') + 1));
    }
  }
  return probed;
}

// No statement runs on `connection` meanwhile: for its length a pooler would lend it a session.
bool PostgresListener::Hears(PostgresConnection& connection, const Store::Listener& listener,
                             const std::stop_token& stop) {
  PostgresConnection(url_).Run(fmt::format("NOTIFY wayline_{}", probe_channel_));
  const auto give_up = ListenerClock::now() + kLongestWaitForProbe;
  while (ListenerClock::now() < give_up && !stop.stop_requested()) {
    if (Relay(connection, listener)) return true;
  }
  return false;
}

}  // namespace wayline::server
