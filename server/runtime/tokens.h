#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace wayline::server {

enum class Role : std::uint8_t { kNone, kRead, kWrite };

// The bearer tokens that the server accepts. Only their digests are kept.
class Tokens {
 public:
  // Lines of `read TOKEN` or `write TOKEN`; blank lines and those that begin with # are skipped.
  // An error gives `file_name` and the line, and never quotes it.
  static absl::StatusOr<Tokens> Parse(std::string_view text, std::string_view file_name);

  // Its time does not depend on which token matches, or on how much of one.
  Role RoleOf(std::string_view token) const;

  std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::array<unsigned char, 32> digest;
    Role role;
  };

  std::vector<Entry> entries_;
};

}  // namespace wayline::server
