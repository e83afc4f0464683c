#include "tests/support/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace wayline::test {
namespace {

// Long enough for a sanitizer build on a busy machine.
constexpr int kPatienceMs = 120'000;

void Require(bool ok, const char* what) {
  if (!ok) throw std::system_error(errno, std::generic_category(), what);
}

std::string Locate(const std::string& program) {
  if (!program.starts_with("wayline")) return program;
  const char* folder = std::getenv("WAYLINE_BIN");
  // Run by hand, a test in build/test-bin finds the programs in build/bin.
  const std::filesystem::path beside =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "bin";
  const std::filesystem::path path = (folder != nullptr ? folder : beside) / program;
  if (!std::filesystem::exists(path)) throw std::runtime_error(path.string() + " is not built");
  return path;
}

std::vector<char*> Pointers(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "wayline-test-XXXXXX";
  Require(mkdtemp(name.data()) != nullptr, "mkdtemp");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::Write(std::string_view name, std::string_view content) const {
  std::ofstream file(PathOf(name), std::ios::binary);
  Require((file << content << std::flush).good(), "writing a scratch file");
  return PathOf(name);
}

std::string ScratchFolder::Read(std::string_view name) const {
  const std::ifstream file(PathOf(name), std::ios::binary);
  Require(file.good(), "reading a scratch file");
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

ChildProcess::ChildProcess(std::vector<std::string> command, std::vector<std::string> environment)
    : name_(command.at(0)) {
  command[0] = Locate(name_);
  // Of two entries with one name, a program sees the first.
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  const std::vector<char*> argv = Pointers(command);
  const std::vector<char*> envp = Pointers(environment);

  // A socket and not a pipe, so that writing to a program that has ended raises no SIGPIPE.
  std::array<int, 2> in{};
  std::array<int, 2> out{};
  Require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, in.data()) == 0, "socketpair");
  Require(pipe2(out.data(), O_CLOEXEC) == 0, "pipe");
  const int err = open(folder_.PathOf("stderr").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  Require(err >= 0, "open");
  // A test that crashes leaves nothing running. The signal is tied to the forking thread.
  const bool on_main_thread = gettid() == getpid();
  pid_ = fork();
  Require(pid_ >= 0, "fork");
  if (pid_ == 0) {
    if (on_main_thread) prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(in[0], STDIN_FILENO);
    dup2(out[1], STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    execvpe(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  for (const int descriptor : {in[0], out[1], err}) close(descriptor);
  input_ = in[1];
  output_ = out[0];
  running_ = true;
}

ChildProcess::~ChildProcess() {
  Signal(SIGKILL);
  if (running_) waitpid(pid_, nullptr, 0);
  close(input_);
  close(output_);
}

void ChildProcess::Write(std::string_view input) {
  while (!input.empty()) {
    const ssize_t sent = send(input_, input.data(), input.size(), MSG_NOSIGNAL);
    if (sent < 0) return;  // It has ended; its output and exit status tell why.
    input.remove_prefix(sent);
  }
}

bool ChildProcess::ReadMore() {
  pollfd readable{.fd = output_, .events = POLLIN};
  if (poll(&readable, 1, kPatienceMs) == 0) {
    throw std::runtime_error(name_ + " hangs; its stderr:\n" + errors());
  }
  std::array<char, 65536> buffer;
  const ssize_t size = read(output_, buffer.data(), buffer.size());
  if (size > 0) unread_.append(buffer.data(), size);
  return size > 0;
}

std::string ChildProcess::ReadLine() {
  while (unread_.find('\n') == std::string::npos) {
    if (!ReadMore()) throw std::runtime_error(name_ + " ended early; its stderr:\n" + errors());
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

void ChildProcess::Signal(int signal) const {
  if (!running_) return;
  kill(pid_, signal);
  siginfo_t change = {};
  if (signal == SIGSTOP) waitid(P_PID, pid_, &change, WSTOPPED | WEXITED | WNOWAIT);
}

ProgramResult ChildProcess::Wait() {
  if (running_) {
    shutdown(input_, SHUT_WR);
    while (ReadMore()) {
    }
    int status = 0;
    Require(waitpid(pid_, &status, 0) == pid_, "waitpid");
    running_ = false;
    exit_status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return {exit_status_, std::exchange(unread_, {}), errors()};
}

ProgramResult RunProgram(std::vector<std::string> command, std::string_view input,
                         std::vector<std::string> environment) {
  ChildProcess process(std::move(command), std::move(environment));
  process.Write(input);
  return process.Wait();
}

}  // namespace wayline::test
