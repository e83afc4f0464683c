// Command lines as plain declarations. Only command_line.cc includes CLI11, which is slow to build.
//
//   Command& command = root.AddCommand("tour", "Collect every coin");
//   auto& flags = command.Make<TourFlags>();
//   command.Add("MAP", &flags.map, "A map on the server").Required();
//   command.Add("--runs N", &flags.runs, "How many runs").Range(1, 10'000);
//   command.Example("wayline study tour maze --runs 10");
//   command.OnRun([&] { return RunTour(flags); });
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace wayline {
struct Cell;
}

namespace wayline::cli {

// A failure that ends the program with exit status 2, as an unknown flag does. Others give 1.
absl::Status UsageError(std::string_view message);
bool IsUsageError(const absl::Status& status);

// The types that a flag can hold, besides bool, and std::optional or std::vector of these.
absl::Status ParseValue(std::string_view text, std::string& value);
absl::Status ParseValue(std::string_view text, int& value);
absl::Status ParseValue(std::string_view text, std::int64_t& value);
absl::Status ParseValue(std::string_view text, std::uint32_t& value);
absl::Status ParseValue(std::string_view text, std::uint64_t& value);
// Finite.
absl::Status ParseValue(std::string_view text, double& value);
// X,Y or X,Y@FLOOR.
absl::Status ParseValue(std::string_view text, Cell& value);
// In seconds, or with a unit: 250ms, 2m.
absl::Status ParseValue(std::string_view text, std::chrono::milliseconds& value);

// Cuts "@FLOOR" off the end of a position or rectangle. Without it the floor is 0.
absl::Status TakeFloor(std::string_view& text, int& floor);

std::string FormatNumber(double value);

enum class MapKind { kGrid, kMesh };

struct Flag {
  using Parser = std::function<absl::Status(std::string_view)>;

  Flag& Required();
  // May be given many times; as a positional argument, takes all that are left.
  Flag& Repeatable();
  Flag& Choices(std::vector<std::string> allowed);
  // Both ends are allowed.
  Flag& Range(double min, double max);
  // The default that --help shows, in place of the variable's first value. "" shows none.
  Flag& Default(std::string text);
  // Command::CheckFlagsSuit refuses it for the other kind of map.
  Flag& OnlyFor(MapKind kind);

  std::string name;                      // "--runs", or "MAP" for a positional argument.
  std::vector<std::string> value_names;  // None for a switch or a positional argument.
  std::string help;
  std::string default_text;
  std::string section;
  Parser parse;
  bool required = false;
  bool repeatable = false;
  std::optional<MapKind> only_for = {};
  bool given = false;  // Known only with `only_for`.
};

// A program, or one of its commands.
class Command {
 public:
  Command(std::string name, std::string summary)
      : name_(std::move(name)), summary_(std::move(summary)) {}

  // A command's flags are also accepted after any of its subcommands.
  Command& AddCommand(std::string name, std::string summary);

  // A value that lives as long as the command, for its flags to fill in.
  template <typename T>
  T& Make() {
    auto value = std::make_shared<T>();
    owned_.push_back(value);
    return *value;
  }

  // `usage` is "MAP" for a positional argument, "--partial" for a switch, or "--size N".
  // "--path START GOAL" takes two values, into a vector.
  template <typename T>
  Flag& Add(std::string_view usage, T* value, const std::string& help) {
    Flag& flag =
        AddParsed(usage, help, [value](std::string_view text) { return Store(text, *value); });
    if constexpr (std::is_same_v<T, std::string>) {
      flag.default_text = *value;
    } else if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      if (*value != 0) flag.default_text = FormatNumber(static_cast<double>(*value));
    }
    return flag;
  }
  template <typename T>
  Flag& Add(std::string_view usage, std::vector<T>* values, const std::string& help) {
    const auto append = [values](std::string_view text) {
      return ParseValue(text, values->emplace_back());
    };
    Flag& flag = AddParsed(usage, help, append);
    return flag.value_names.size() > 1 ? flag : flag.Repeatable();
  }
  // `parse` gets each value. Repeatable flags are parsed in the order of the command line.
  Flag& AddParsed(std::string_view usage, std::string help, Flag::Parser parse);

  // The heading in --help of the flags added from here on.
  void Section(std::string heading) { section_ = std::move(heading); }
  // A paragraph, and a command line, for the end of --help.
  void Note(std::string text) { notes_.push_back(std::move(text)); }
  void Example(std::string line) { examples_.push_back(std::move(line)); }
  void OnRun(std::function<absl::Status()> run) { run_ = std::move(run); }

  // Refuses the first flag given that is only for the other kind of map.
  absl::Status CheckFlagsSuit(MapKind kind, std::string_view map) const;

  // Parses, runs the chosen command, reports a failure on stderr, and returns the exit status.
  int Main(int argc, const char* const* argv, std::string_view version) const;

 private:
  friend class CommandLine;

  static absl::Status Store(std::string_view /*text*/, bool& value) {
    value = true;
    return absl::OkStatus();
  }
  template <typename T>
  static absl::Status Store(std::string_view text, std::optional<T>& value) {
    return Store(text, value.emplace());
  }
  template <typename T>
  static absl::Status Store(std::string_view text, T& value) {
    return ParseValue(text, value);
  }

  std::string name_;
  std::string summary_;
  std::string section_ = "Options";
  std::list<Flag> flags_;
  std::list<Command> commands_;
  std::vector<std::string> notes_;
  std::vector<std::string> examples_;
  std::vector<std::shared_ptr<void>> owned_;
  std::function<absl::Status()> run_;
};

}  // namespace wayline::cli
