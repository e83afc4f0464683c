#include "server/logging.h"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"

namespace wayline::server {
namespace {

constexpr std::size_t kRotateAtBytes = 64 << 20;
constexpr std::size_t kMostQueuedLines = 64;

class EscapedMessage : public spdlog::custom_flag_formatter {
 public:
  explicit EscapedMessage(bool json) : json_(json) {}

  void format(const spdlog::details::log_msg& entry, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string message(entry.payload.begin(), entry.payload.end());
    if (json_) {
      out.append(
          nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
      return;
    }
    for (const char byte : message) {
      out.append(absl::ascii_iscntrl(byte) ? fmt::format("\\x{:02x}", static_cast<int>(byte))
                                           : std::string(1, byte));
    }
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<EscapedMessage>(json_);
  }

 private:
  bool json_;
};

}  // namespace

void SetUpLogging(const std::string& format, const std::string& level) {
  const bool json = format == "json";
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<EscapedMessage>('*', json).set_pattern(
      json ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","message":%*})" : "%Y-%m-%dT%T.%eZ %l: %*");
  spdlog::set_default_logger(spdlog::stderr_logger_mt("wayline"));
  spdlog::set_formatter(std::move(formatter));
  spdlog::set_level(spdlog::level::from_str(level));
}

absl::StatusOr<std::function<void(const std::string&)>> OpenLineLog(const std::string& path) {
  try {
    auto file = std::make_shared<spdlog::sinks::rotating_file_sink_mt>(path, kRotateAtBytes, 1);
    auto thread = std::make_shared<spdlog::details::thread_pool>(kMostQueuedLines, 1);
    auto logger = std::make_shared<spdlog::async_logger>(
        path, std::move(file), thread, spdlog::async_overflow_policy::overrun_oldest);
    logger->set_pattern("%v");
    logger->flush_on(spdlog::level::info);
    // The logger holds its thread only weakly.
    return [logger, thread](const std::string& line) { logger->info("{}", line); };
  } catch (const spdlog::spdlog_ex& error) {
    return absl::InvalidArgumentError(error.what());
  }
}

}  // namespace wayline::server
