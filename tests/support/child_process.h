#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// These helpers throw std::runtime_error when they cannot do their job, which fails the test.
namespace wayline::test {

// A new folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string PathOf(std::string_view name) const { return path_ / name; }
  // Returns the file's path.
  std::string Write(std::string_view name, std::string_view content) const;
  std::string Read(std::string_view name) const;

 private:
  std::filesystem::path path_;
};

struct ProgramResult {
  int exit_status = 0;  // 128 plus the signal, if one ended the program.
  std::string out;
  std::string err;
};

// A running program, killed when this goes.
class ChildProcess {
 public:
  // A `command[0]` that begins with "wayline" is in $WAYLINE_BIN; another is looked up in $PATH.
  // `environment` holds NAME=VALUE pairs, on top of the test's own.
  explicit ChildProcess(std::vector<std::string> command,
                        std::vector<std::string> environment = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  pid_t pid() const { return pid_; }
  void Write(std::string_view input);
  // The next line of its stdout, without the newline.
  std::string ReadLine();
  // Its stderr so far.
  std::string errors() const { return folder_.Read("stderr"); }
  // After SIGSTOP it waits until the program has stopped, since till then its threads go on.
  void Signal(int signal) const;
  // Ends its stdin, and waits for it to exit. `out` is what ReadLine has not taken.
  ProgramResult Wait();

 private:
  // False at the end of its stdout.
  bool ReadMore();

  ScratchFolder folder_;
  std::string name_;
  pid_t pid_ = -1;
  bool running_ = false;
  int input_ = -1;
  int output_ = -1;
  std::string unread_;
  int exit_status_ = 0;
};

// Runs a program to its end. `input` must fit a socket's buffer: put anything large in a file.
ProgramResult RunProgram(std::vector<std::string> command, std::string_view input = {},
                         std::vector<std::string> environment = {});

}  // namespace wayline::test
