#include "server/settings_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace wayline::server {
namespace {

constexpr std::size_t kLargestSettingsFile = 1 << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

std::string Trimmed(std::string text) {
  absl::StripAsciiWhitespace(&text);
  return text;
}

bool IsToml(std::string_view text) try {
  static_cast<void>(toml::parse(text));
  return true;
} catch (const toml::parse_error&) {
  return false;
}

// The one word that an INI value stands for. "1,024", "my maps" and "a#b" could be several things.
std::optional<std::string> IniWord(const std::string& value) {
  const bool quoted = value.starts_with('"') || value.starts_with('\'');
  const std::size_t end = quoted ? value.find(value[0], 1) : value.find_first_of(" \t");
  if (quoted && end == std::string::npos) return std::nullopt;
  const std::string rest = end == std::string::npos ? "" : Trimmed(value.substr(end + 1));
  if (!rest.empty() && !rest.starts_with('#')) return std::nullopt;
  if (quoted) return value.substr(1, end - 1);
  std::string word = value.substr(0, end);
  if (word.starts_with('[') || word.find_first_of(",#\"") != std::string::npos) return std::nullopt;
  return word;
}

// An INI line as TOML, or as it was if its meaning is in doubt.
std::string IniLineAsToml(const std::string& written) {
  const std::string line = Trimmed(written);
  if (line.starts_with(';') || line.starts_with('#')) return "";
  if (IsToml(line)) return written;
  const std::size_t key_end = line.find_first_of("=#");
  const std::string key = Trimmed(line.substr(0, key_end));
  if (key_end == std::string::npos || line[key_end] == '#') {
    return IsToml(key + " = true") ? key + " = true" : written;
  }
  const std::string value = Trimmed(line.substr(key_end + 1));
  const std::optional<std::string> word = value.starts_with('#') ? "" : IniWord(value);
  return word ? fmt::format("{} = '''{}'''", key, *word) : written;
}

class SettingsReader {
 public:
  SettingsReader(const std::string& text, std::string name)
      : name_(std::move(name)), lines_(absl::StrSplit(text, '\n')) {
    // The lines within a string that spans several are not settings.
    if (IsToml(text) || absl::StrContains(text, R"(""")") || absl::StrContains(text, "'''")) return;
    std::ranges::transform(lines_, lines_.begin(), IniLineAsToml);
  }

  absl::StatusOr<std::vector<FileSetting>> Read() {
    try {
      AddAll(toml::parse(absl::StrJoin(lines_, "\n")));
    } catch (const toml::parse_error& error) {
      return absl::InvalidArgumentError(
          fmt::format("{}: {}", PlaceOf(error.source()), error.description()));
    }
    std::vector<FileSetting> settings;
    settings.reserve(by_line_.size());
    for (auto& [line, setting] : by_line_) settings.push_back(std::move(setting));
    return settings;
  }

 private:
  void AddAll(const toml::table& table) {
    for (const auto& [key, node] : table) {
      const std::string flag(key.str().substr(key.str().starts_with("--") ? 2 : 0));
      if (!node.is_table()) {
        Add(flag, node);
      } else if (absl::EqualsIgnoreCase(flag, "default")) {
        AddAll(*node.as_table());
      } else {
        Refuse(key.source(),
               fmt::format("'{}' is a table, but settings go at the top level", flag));
      }
    }
  }

  void Add(const std::string& flag, const toml::node& node) {
    if (const toml::array* list = node.as_array(); list != nullptr && list->size() == 1) {
      return Add(flag, list->front());
    }
    if (!node.is_value()) Refuse(node.source(), fmt::format("'{}' takes one value", flag));
    for (const auto& [line, other] : by_line_) {
      if (other.flag == flag) Refuse(node.source(), fmt::format("'{}' is set twice", flag));
    }
    by_line_.emplace(node.source().begin.line,
                     FileSetting{flag, node.is_string() ? node.as_string()->get() : Written(node),
                                 node.value_exact<std::int64_t>(), PlaceOf(node.source())});
  }

  std::string Written(const toml::node& node) const {
    const toml::source_position begin = node.source().begin;
    const std::string rest = lines_.at(begin.line - 1).substr(begin.column - 1);
    return Trimmed(rest.substr(0, rest.find_first_of("#,]}")));
  }

  std::string PlaceOf(const toml::source_region& region) const {
    return fmt::format("{}:{}", name_, region.begin.line);
  }

  [[noreturn]] static void Refuse(const toml::source_region& region, const std::string& why) {
    throw toml::parse_error(why.c_str(), region);
  }

  std::string name_;
  std::vector<std::string> lines_;
  std::multimap<toml::source_index, FileSetting> by_line_;
};

}  // namespace

absl::StatusOr<std::vector<FileSetting>> ReadSettingsFile(std::istream& input,
                                                          const std::string& name) {
  std::string text(kLargestSettingsFile + 1, '\0');
  input.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(input.gcount());
  if (input.bad()) return absl::InvalidArgumentError(name + ": cannot be read");
  if (text.size() > kLargestSettingsFile) {
    return absl::InvalidArgumentError(name + ": a settings file may hold at most 1 MiB");
  }
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return SettingsReader(text, name).Read();
}

}  // namespace wayline::server
