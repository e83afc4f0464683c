#pragma once

#include <chrono>
#include <cstdint>

#include "server/storage/database.h"
#include "server/storage/store.h"

// The statements that write a map. They throw SqlFailure.

namespace wayline::server {

// How the tables hold a time.
std::uint64_t UnixMs(std::chrono::system_clock::time_point time);

// Keeps a base from being dropped while a fork comes to refer to it.
void LockBase(Sql& sql, std::uint64_t base);
bool HasBase(Sql& sql, std::uint64_t base);

// Also moves the store to the format that the records need.
void PerformWrite(Sql& sql, const Database::Dialect& dialect, const MapWrite& write);

}  // namespace wayline::server
