#include "server/runtime/tokens.h"

#include <gmock/gmock.h>

namespace wayline::server {
namespace {

TEST(Tokens, GivesEachItsRoleHoweverTheFileWasSaved) {
  const Tokens tokens =
      Tokens::Parse("\xEF\xBB\xBF# games\r\nread  abc\r\n\r\nwrite\tdef\r\nread def", "f").value();
  EXPECT_EQ(tokens.RoleOf("abc"), Role::kRead);
  EXPECT_EQ(tokens.RoleOf("def"), Role::kWrite);
  for (const char* stranger : {"", "ab", "abcd", "ABC", "games"}) {
    EXPECT_EQ(tokens.RoleOf(stranger), Role::kNone) << stranger;
  }
}

TEST(Tokens, ARefusalGivesTheLineButNeverTheToken) {
  for (const char* line : {"admin s3cret", "s3cret", "read s3cret more"}) {
    const std::string message(
        Tokens::Parse(std::string("read a\n") + line, "tokens").status().message());
    EXPECT_THAT(message, ::testing::StartsWith("tokens:2:"));
    EXPECT_THAT(message, ::testing::Not(::testing::HasSubstr("s3cret")));
  }
  EXPECT_FALSE(Tokens::Parse("# none\n", "tokens").ok());
}

}  // namespace
}  // namespace wayline::server
