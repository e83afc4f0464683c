#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace wayline {

// Whether `holds` comes true within a time that only a hang would pass.
inline bool Eventually(const std::function<bool()>& holds) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

}  // namespace wayline
