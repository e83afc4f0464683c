#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "client/studies/common/board.h"
#include "wayline/client.h"

namespace wayline::studies {

using BoardPtr = std::shared_ptr<const Board>;

// A copy of a map that is on the server.
absl::StatusOr<BoardPtr> ReadBoard(const Client& client, std::string_view map);

// Puts `board` on the server as an ephemeral map, named `prefix` and a random number. The map is
// deleted when the last copy of the pointer goes, or by its lease if the program dies.
absl::StatusOr<BoardPtr> LendBoard(const Client& client, std::string_view prefix,
                                   const Board& board);

// The result's error, or kAborted if it was answered on another version of the map than `board`.
absl::Status CheckAnswer(const Board& board, const v1::Result& result);

}  // namespace wayline::studies
