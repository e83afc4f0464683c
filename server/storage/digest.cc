#include "server/storage/digest.h"

#include <fmt/core.h>
#include <openssl/sha.h>

#include <array>
#include <new>
#include <optional>
#include <string>
#include <vector>

#include "server/storage/database.h"

namespace wayline::server {
namespace {

// A map's latest digest lies among its receipts, under the empty request id that no edit can have.
// So it needs no new format: servers of release 1 pass it by, and copies of any age have the table.
constexpr Blob kDigestId{""};
constexpr std::uint64_t kNeverExpiresMs = std::uint64_t{1} << 62;

std::uint64_t DigestOf(const std::string& bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> hash{};
  if (SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), hash.data()) ==
      nullptr) {
    throw std::bad_alloc();
  }
  std::uint64_t digest = 0;
  for (std::size_t i = 0; i < sizeof digest; ++i) digest = digest << 8 | hash[i];
  return digest | 1;
}

std::uint64_t DigestAfter(std::uint64_t digest, const std::vector<std::string>& edits) {
  for (const std::string& edit : edits) digest = NextDigest(digest, edit);
  return digest;
}

}  // namespace

std::uint64_t FirstDigest(const MapHead& head, std::string_view checkpoint) {
  return DigestOf(fmt::format("{} {} ", head.base, head.checkpoint_version).append(checkpoint));
}

std::uint64_t NextDigest(std::uint64_t digest, std::string_view edit_record) {
  return DigestOf(fmt::format("{}:", digest).append(edit_record));
}

std::uint64_t ReadDigest(Sql& sql, const MapHead& head) {
  StoreReader reader(sql);
  const SqlRows rows = sql.Run(
      "SELECT version, fingerprint FROM wayline_receipts WHERE uid = $1 AND request_id = $2",
      {head.uid, kDigestId});
  if (!rows.empty()) {
    const std::uint64_t version = rows[0][0].number;
    const std::uint64_t digest = rows[0][1].number;
    if (version == head.version) return digest;
    if (const auto edits = reader.EditsAfter(head, version)) return DigestAfter(digest, *edits);
  }
  // A log with a gap is damage, which loading the map reports.
  const auto edits = reader.EditsAfter(head, head.checkpoint_version);
  return DigestAfter(FirstDigest(head, reader.Checkpoint(head)),
                     edits.value_or(std::vector<std::string>()));
}

void WriteDigest(Sql& sql, const MapHead& head, std::uint64_t digest) {
  sql.Run(
      "INSERT INTO wayline_receipts (uid, request_id, version, fingerprint, expires_unix_ms)"
      " VALUES ($1, $2, $3, $4, $5) ON CONFLICT (uid, request_id) DO UPDATE"
      " SET version = excluded.version, fingerprint = excluded.fingerprint",
      {head.uid, kDigestId, head.version, digest, kNeverExpiresMs});
}

void DeleteDigest(Sql& sql, const MapHead& head) {
  sql.Run("DELETE FROM wayline_receipts WHERE uid = $1 AND request_id = $2", {head.uid, kDigestId});
}

}  // namespace wayline::server
