// Runs a declared Command with CLI11, and writes its help.
#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cstdio>
#include <sstream>

#include "absl/synchronization/mutex.h"
#include "client/common/flags.h"

namespace wayline::cli {
namespace {

constexpr std::size_t kHelpWidth = 100;
constexpr std::size_t kHelpColumn = 30;

bool IsPositional(const Flag& flag) { return !flag.name.starts_with('-'); }

// `line`, then `text` wrapped into the columns from `indent` on.
std::string Wrap(std::string line, std::size_t indent, const std::string& text) {
  std::string lines;
  const auto end_line = [&] { lines += std::exchange(line, "") + '\n'; };
  if (!line.empty() && line.size() + 2 > indent) end_line();
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > indent && line.size() + word.size() >= kHelpWidth) end_line();
    line.resize(line.size() <= indent ? indent : line.size() + 1, ' ');
    line += word;
  }
  end_line();
  return lines;
}

std::string HelpEntry(const Flag& flag) {
  std::string usage = "  " + flag.name;
  for (const std::string& value : flag.value_names) usage += ' ' + value;
  if (flag.repeatable) usage += "...";
  std::string help = flag.help;
  if (!flag.default_text.empty()) help += fmt::format(" (default: {})", flag.default_text);
  return Wrap(usage, kHelpColumn, help);
}

}  // namespace

class CommandLine {
 public:
  CommandLine(const Command& program, std::string_view version)
      : program_(program), version_(version) {}

  int Run(int argc, const char* const* argv) {
    CLI::App app;
    app.set_help_flag("-h,--help");
    app.set_version_flag("--version", std::string(version_));
    Declare(program_, app);
    absl::Status status;
    try {
      app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
      return Succeed(Help(Chosen(app)));
    } catch (const CLI::CallForVersion&) {
      return Succeed(fmt::format("{} {}\n", program_.name_, version_));
    } catch (const CLI::ParseError& error) {
      status = UsageError(error.what());
    }

    const Chain chain = Chosen(app);
    const Command& command = *chain.back();
    if (!command.run_ && (status.ok() || app.remaining_size(true) > 0)) {
      status = UsageError(MissingCommand(command, app.remaining(true)));
    } else if (status.ok()) {
      status = command.run_();
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      status.Update(absl::DataLossError("cannot write to standard output"));
    }
    if (status.ok()) return 0;
    fmt::print(stderr, "{}: {}\n", program_.name_, std::string{status.message()});
    if (!IsUsageError(status)) return 1;
    fmt::print(stderr, "See '{} --help'.\n", FullName(chain));
    return 2;
  }

 private:
  // The program, then each subcommand that the command line names.
  using Chain = std::vector<const Command*>;

  static int Succeed(const std::string& text) {
    fmt::print("{}", text);
    return 0;
  }

  static void Declare(const Flag& flag, CLI::App& app) {
    const auto parse = [&flag](const CLI::results_t& values) {
      for (const std::string& value : values) {
        const absl::Status status = flag.parse(value);
        if (!status.ok()) throw CLI::ValidationError(flag.name, std::string{status.message()});
      }
      return true;
    };
    if (!IsPositional(flag) && flag.value_names.empty()) {
      app.add_flag_callback(flag.name, [parse] { parse({""}); })->disable_flag_override();
      return;
    }
    CLI::Option* option = app.add_option(flag.name, CLI::callback_t(parse));
    option->required(flag.required);
    if (!IsPositional(flag)) {
      option->type_size(static_cast<int>(flag.value_names.size()));
      option->type_name(fmt::format("{}", fmt::join(flag.value_names, " ")));
      if (flag.repeatable) option->take_all()->trigger_on_parse();
    } else if (flag.repeatable) {
      option->expected(1, -1)->allow_extra_args();
    }
  }

  static void Declare(const Command& command, CLI::App& app) {
    for (const Flag& flag : command.flags_) Declare(flag, app);
    app.require_subcommand(0, 1);
    for (const Command& child : command.commands_) {
      Declare(child, *app.add_subcommand(child.name_)->fallthrough());
    }
  }

  Chain Chosen(const CLI::App& root) const {
    Chain chain = {&program_};
    for (const CLI::App* app = &root; !app->get_subcommands().empty();) {
      app = app->get_subcommands().front();
      chain.push_back(
          &*std::ranges::find(chain.back()->commands_, app->get_name(), &Command::name_));
    }
    return chain;
  }

  static std::string FullName(const Chain& chain) {
    std::string name;
    for (const Command* command : chain) name += (name.empty() ? "" : " ") + command->name_;
    return name;
  }

  static std::string MissingCommand(const Command& command, const std::vector<std::string>& extra) {
    std::vector<std::string> names;
    for (const Command& child : command.commands_) names.push_back(child.name_);
    return fmt::format("{}; the commands are {}",
                       extra.empty() ? "a command is needed" : "'" + extra.front() + "' is unknown",
                       fmt::join(names, ", "));
  }

  static std::string Usage(const Chain& chain) {
    std::string usage = FullName(chain);
    if (!chain.back()->commands_.empty()) usage += " COMMAND";
    for (const Flag& flag : chain.back()->flags_) {
      if (IsPositional(flag)) {
        const std::string name = flag.name + (flag.repeatable ? "..." : "");
        usage += flag.required ? " " + name : " [" + name + "]";
      } else if (flag.required) {
        usage += fmt::format(" {} {}", flag.name, fmt::join(flag.value_names, " "));
      }
    }
    return usage + " [OPTIONS]";
  }

  static std::string Help(const Chain& chain) {
    const Command& command = *chain.back();
    std::string help = fmt::format("{}\nUsage: {}\n", Wrap("", 0, command.summary_), Usage(chain));
    if (!command.commands_.empty()) help += "\nCommands:\n";
    for (const Command& child : command.commands_) {
      help += Wrap("  " + child.name_, 16, child.summary_);
    }
    std::string section;
    for (const Flag& flag : command.flags_) {
      const std::string heading = IsPositional(flag) ? "Arguments" : flag.section;
      if (std::exchange(section, heading) != heading) help += fmt::format("\n{}:\n", heading);
      help += HelpEntry(flag);
    }
    std::string inherited;
    for (const Command* parent : chain) {
      if (parent == &command) break;
      for (const Flag& flag : parent->flags_) inherited += flag.name + ", ";
    }
    help += '\n' + Wrap("", 0, fmt::format("Anywhere: {}--help, --version", inherited));
    for (const std::string& note : command.notes_) help += '\n' + Wrap("", 0, note);
    if (!command.examples_.empty()) help += "\nExamples:\n";
    for (const std::string& example : command.examples_) help += "  " + example + '\n';
    return help;
  }

  const Command& program_;
  const std::string_view version_;
};

int Command::Main(int argc, const char* const* argv, std::string_view version) const {
  // Debian builds Abseil with its deadlock detector on, which slows every lock that gRPC takes.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return CommandLine(*this, version).Run(argc, argv);
}

}  // namespace wayline::cli
