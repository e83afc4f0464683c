// spdlog makes its logger on first use, behind a guard in the system's library that ThreadSanitizer
// cannot see. Making it before any thread starts, as the server does, keeps that from looking like
// a race.

#include <spdlog/spdlog.h>

namespace wayline::test {
namespace {

[[maybe_unused]] const spdlog::logger* const kEarlyLogger = spdlog::default_logger_raw();

}  // namespace
}  // namespace wayline::test
