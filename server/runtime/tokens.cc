#include "server/runtime/tokens.h"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace wayline::server {
namespace {

std::array<unsigned char, SHA256_DIGEST_LENGTH> HashOfToken(std::string_view token) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest;
  SHA256(reinterpret_cast<const unsigned char*>(token.data()), token.size(), digest.data());
  return digest;
}

}  // namespace

absl::StatusOr<Tokens> Tokens::Parse(std::string_view text, std::string_view file_name) {
  Tokens tokens;
  int number = 0;
  const absl::string_view lines = absl::StripPrefix({text.data(), text.size()}, "\xEF\xBB\xBF");
  for (const absl::string_view line : absl::StrSplit(lines, '\n')) {
    ++number;
    const std::vector<std::string> words =
        absl::StrSplit(line, absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (words.empty() || words[0].starts_with('#')) continue;
    if (words.size() != 2 || (words[0] != "read" && words[0] != "write") ||
        !std::ranges::all_of(words[1], absl::ascii_isgraph)) {
      return absl::InvalidArgumentError(fmt::format(
          "{}:{}: expected `read TOKEN` or `write TOKEN`, with a token of printable ASCII",
          file_name, number));
    }
    tokens.entries_.push_back(
        {HashOfToken(words[1]), words[0] == "read" ? Role::kRead : Role::kWrite});
  }
  if (tokens.entries_.empty()) {
    return absl::InvalidArgumentError(
        fmt::format("{}: there are no tokens, so nobody could call the server", file_name));
  }
  return tokens;
}

Role Tokens::RoleOf(std::string_view token) const {
  const auto digest = HashOfToken(token);
  int best = 0;
  for (const Entry& entry : entries_) {
    const bool same = CRYPTO_memcmp(entry.digest.data(), digest.data(), digest.size()) == 0;
    best = std::max(best, static_cast<int>(same) * static_cast<int>(entry.role));
  }
  return static_cast<Role>(best);
}

}  // namespace wayline::server
