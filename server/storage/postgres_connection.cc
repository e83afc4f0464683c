#include "server/storage/postgres_connection.h"

#include <endian.h>
#include <fmt/core.h>
#include <libpq-fe.h>
#include <poll.h>

#include <cerrno>
#include <cstring>
#include <utility>

namespace wayline::server {
namespace {

// Longer than a transaction's lock timeout, so that a busy map is not taken for a dead database.
constexpr std::chrono::seconds kLongestSilence{8};

constexpr Oid kByteaOid = 17;
constexpr Oid kInt8Oid = 20;
constexpr Oid kTextOid = 25;
constexpr int kBinaryFormat = 1;

using PgResult = std::unique_ptr<PGresult, decltype(&PQclear)>;
using PgNotification = std::unique_ptr<PGnotify, decltype(&PQfreemem)>;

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

bool Succeeded(const PGresult* result) {
  const ExecStatusType status = PQresultStatus(result);
  return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK;
}

absl::Status FailureOf(const PGresult* result) {
  const std::string_view message = FirstLineOf(PQresultErrorMessage(result));
  const char* field = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  const std::string_view state = field != nullptr ? field : "";
  const bool corrupt = state == "XX001" || state == "XX002";
  return {corrupt ? absl::StatusCode::kDataLoss : absl::StatusCode::kUnavailable,
          fmt::format("the PostgreSQL store failed: {}", message)};
}

// From PGCONNECT_TIMEOUT or the service that PGSERVICE names, if they give one.
std::string ConnectTimeoutSeconds() {
  const std::unique_ptr<PQconninfoOption, decltype(&PQconninfoFree)> defaults(PQconndefaults(),
                                                                              PQconninfoFree);
  for (const auto* option = defaults.get(); option != nullptr && option->keyword != nullptr;
       ++option) {
    const std::string_view value = option->val != nullptr ? option->val : "";
    if (std::string_view(option->keyword) == "connect_timeout" && !value.empty())
      return option->val;
  }
  return "3";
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
  const std::string timeout = ConnectTimeoutSeconds();
  const char* values[] = {timeout.c_str(), "wayline-server", url.c_str(), nullptr};
  connection_.reset(PQconnectdbParams(keys, values, /*expand_dbname=*/1));
  if (!healthy() || PQsetnonblocking(connection_.get(), 1) != 0) {
    GiveUp(PQerrorMessage(connection_.get()));
  }
  PQsetNoticeProcessor(
      connection_.get(), [](void*, const char*) {}, nullptr);
}

bool PostgresConnection::healthy() const {
  return !given_up_ && PQstatus(connection_.get()) == CONNECTION_OK;
}

SqlRows PostgresConnection::Run(const std::string& statement,
                                std::initializer_list<SqlParam> params) {
  Send(statement, params);
  return AwaitRows();
}

void PostgresConnection::RunScript(const std::string& statements) {
  if (PQsendQuery(connection_.get(), statements.c_str()) == 0) {
    GiveUp(PQerrorMessage(connection_.get()));
  }
  AwaitRows();
}

// A pooler makes up the process id that it gives a client at the start.
bool PostgresConnection::IsPooled() {
  const std::uint64_t process = Run("SELECT pg_backend_pid()::bigint")[0][0].number;
  return std::cmp_not_equal(process, PQbackendPID(connection_.get()));
}

SqlRows PostgresConnection::AwaitRows() {
  while (const int unsent = PQflush(connection_.get())) {
    if (unsent < 0) GiveUp(PQerrorMessage(connection_.get()));
    PollOrGiveUp(/*for_writing=*/true);
  }
  PgResult last(nullptr, PQclear);
  while (true) {
    while (PQisBusy(connection_.get()) != 0) PollOrGiveUp(/*for_writing=*/false);
    PgResult result(PQgetResult(connection_.get()), PQclear);
    if (!result) break;
    if (!last || Succeeded(last.get())) last = std::move(result);  // The first error is the cause.
  }
  if (Succeeded(last.get())) return RowsOf(last.get());
  throw SqlFailure{FailureOf(last.get())};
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
}

std::vector<std::string> PostgresConnection::AwaitNotifications(std::chrono::milliseconds timeout) {
  std::vector<std::string> payloads;
  const auto collect = [&] {
    while (const PgNotification notification{PQnotifies(connection_.get()), PQfreemem}) {
      payloads.emplace_back(notification->extra);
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
