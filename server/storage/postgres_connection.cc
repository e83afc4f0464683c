#include "server/storage/postgres_connection.h"

#include <endian.h>
#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <cerrno>
#include <cstring>

namespace wayline::server {
namespace {

// Longer than the lock timeout below, so that a busy map is not taken for a dead database.
constexpr std::chrono::seconds kLongestSilence{8};

// The timeouts free a map's lock from a replica that froze while it held it.
constexpr const char* kSessionSettings =
    "SELECT set_config('lock_timeout', '5s', false),"
    " set_config('idle_in_transaction_session_timeout', '30s', false),"
    " CASE current_setting('synchronous_commit')"
    " WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END";

constexpr Oid kByteaOid = 17;
constexpr Oid kInt8Oid = 20;
constexpr Oid kTextOid = 25;
constexpr int kBinaryFormat = 1;

using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;

std::string_view FirstLineOf(std::string_view text) { return text.substr(0, text.find('\n')); }

SqlRows RowsOf(const PGresult* result) {
  SqlRows rows(PQntuples(result), std::vector<SqlField>(PQnfields(result)));
  for (int row = 0; row < PQntuples(result); ++row) {
    for (int column = 0; column < PQnfields(result); ++column) {
      const std::string_view value(PQgetvalue(result, row, column),
                                   PQgetlength(result, row, column));
      SqlField& field = rows[row][column];
      if (PQftype(result, column) == kInt8Oid && value.size() == sizeof field.number) {
        std::memcpy(&field.number, value.data(), value.size());
        field.number = be64toh(field.number);
      } else {
        field.bytes = value;
      }
    }
  }
  return rows;
}

absl::Status FailureOf(const PGresult* result) {
  const std::string_view message = FirstLineOf(PQresultErrorMessage(result));
  const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view state = field != nullptr ? field : "";
  const bool corrupt = state == "XX001" || state == "XX002";
  return {corrupt ? absl::StatusCode::kDataLoss : absl::StatusCode::kUnavailable,
          fmt::format("the PostgreSQL store failed: {}", message)};
}

}  // namespace

void PostgresConnection::Close::operator()(pg_conn* connection) const { PQfinish(connection); }

PostgresConnection::PostgresConnection(const std::string& url) {
  // libpq quotes a URL that it cannot parse, password and all.
  PQconninfoOption* parsed = PQconninfoParse(url.c_str(), nullptr);
  if (parsed == nullptr) {
    throw SqlFailure{absl::InvalidArgumentError(
        "the store's URL is not of the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE")};
  }
  PQconninfoFree(parsed);

  // The URL comes last, so it overrides these.
  const char* keys[] = {"connect_timeout", "fallback_application_name", "dbname", nullptr};
  const char* values[] = {"3", "wayline-server", url.c_str(), nullptr};
  connection_.reset(PQconnectdbParams(keys, values, /*expand_dbname=*/1));
  if (!healthy() || PQsetnonblocking(connection_.get(), 1) != 0) {
    GiveUp(PQerrorMessage(connection_.get()));
  }
  PQsetNoticeProcessor(
      connection_.get(), [](void*, const char*) {}, nullptr);
  Run(kSessionSettings);
}

bool PostgresConnection::healthy() const {
  return !given_up_ && PQstatus(connection_.get()) == CONNECTION_OK;
}

SqlRows PostgresConnection::Run(const std::string& statement,
                                std::initializer_list<SqlParam> params) {
  Send(statement, params);
  PgResult first(nullptr, PQclear);
  while (true) {
    while (PQisBusy(connection_.get()) != 0) PollOrGiveUp(/*for_writing=*/false);
    PgResult result(PQgetResult(connection_.get()), PQclear);
    if (!result) break;
    if (!first) first = std::move(result);
  }
  const ExecStatusType status = PQresultStatus(first.get());
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return RowsOf(first.get());
  throw SqlFailure{FailureOf(first.get())};
}

void PostgresConnection::Send(const std::string& statement,
                              std::initializer_list<SqlParam> params) {
  std::vector<std::uint64_t> big_endian(params.size());
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> lengths;
  for (const SqlParam& param : params) {
    std::string_view bytes;
    if (const auto* number = std::get_if<std::uint64_t>(&param)) {
      const std::uint64_t& stored = big_endian[types.size()] = htobe64(*number);
      bytes = {reinterpret_cast<const char*>(&stored), sizeof stored};
      types.push_back(kInt8Oid);
    } else if (const auto* text = std::get_if<std::string_view>(&param)) {
      bytes = *text;
      types.push_back(kTextOid);
    } else {
      bytes = std::get<Blob>(param).bytes;
      types.push_back(kByteaOid);
    }
    values.push_back(bytes.empty() ? "" : bytes.data());  // Null would mean NULL.
    lengths.push_back(static_cast<int>(bytes.size()));
  }
  const std::vector<int> formats(params.size(), kBinaryFormat);
  if (PQsendQueryParams(connection_.get(), statement.c_str(), static_cast<int>(params.size()),
                        types.data(), values.data(), lengths.data(), formats.data(),
                        kBinaryFormat) == 0) {
    GiveUp(PQerrorMessage(connection_.get()));
  }
  while (const int unsent = PQflush(connection_.get())) {
    if (unsent < 0) GiveUp(PQerrorMessage(connection_.get()));
    PollOrGiveUp(/*for_writing=*/true);
  }
}

std::vector<std::string> PostgresConnection::AwaitNotifications(std::chrono::milliseconds timeout) {
  std::vector<std::string> payloads;
  const auto collect = [&] {
    while (PGnotify* notification = PQnotifies(connection_.get())) {
      payloads.emplace_back(notification->extra);
      PQfreemem(notification);
    }
  };
  collect();
  if (payloads.empty() && Poll(/*for_writing=*/false, timeout)) collect();
  return payloads;
}

bool PostgresConnection::Poll(bool for_writing, std::chrono::milliseconds timeout) {
  pollfd socket{.fd = PQsocket(connection_.get()), .events = POLLIN};
  if (for_writing) socket.events |= POLLOUT;
  if (socket.fd >= 0 && poll(&socket, 1, static_cast<int>(timeout.count())) == 0) return false;
  if (PQconsumeInput(connection_.get()) == 0) GiveUp(PQerrorMessage(connection_.get()));
  return true;
}

void PostgresConnection::PollOrGiveUp(bool for_writing) {
  if (Poll(for_writing, kLongestSilence)) return;
  GiveUp(fmt::format("no reply in {} s", kLongestSilence.count()));
}

void PostgresConnection::GiveUp(std::string_view cause) {
  given_up_ = true;
  throw SqlFailure{
      absl::UnavailableError(fmt::format("the PostgreSQL store is away: {}", FirstLineOf(cause)))};
}

}  // namespace wayline::server
