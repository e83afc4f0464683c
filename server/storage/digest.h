#pragma once

#include <cstdint>
#include <string_view>

#include "server/storage/store.h"

// A database that falls back to an older copy gives out version numbers for a second time. A digest
// tells the two apart: it is chained through a map's edits, so equal digests mean equal maps.
// Unequal ones only cost a reload or a snapshot. No digest is 0.

namespace wayline::server {

// Begins a chain at the head's checkpoint, whose record is given.
std::uint64_t FirstDigest(const MapHead& head, std::string_view checkpoint);
std::uint64_t NextDigest(std::uint64_t digest, std::string_view edit_record);

// The chain as it is stored. These throw SqlFailure.

// Of the head's version, also if servers that keep no digests have written since the last one.
std::uint64_t ReadDigest(Sql& sql, const MapHead& head);
void WriteDigest(Sql& sql, const MapHead& head, std::uint64_t digest);
void DeleteDigest(Sql& sql, const MapHead& head);

}  // namespace wayline::server
