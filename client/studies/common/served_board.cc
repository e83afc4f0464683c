#include "client/studies/common/served_board.h"

#include <fmt/core.h>

#include <random>
#include <utility>

namespace wayline::studies {

absl::StatusOr<BoardPtr> ReadBoard(const Client& client, std::string_view map) {
  absl::StatusOr<MapData> data = client.ReadMap(map);
  if (absl::IsUnimplemented(data.status())) {
    return absl::UnimplementedError(
        fmt::format("a study needs a square grid of one floor, which map '{}' is not", map));
  }
  if (!data.ok()) return data.status();
  return std::make_shared<const Board>(*std::move(data));
}

absl::StatusOr<BoardPtr> LendBoard(const Client& client, std::string_view prefix,
                                   const Board& board) {
  constexpr std::uint32_t kLeaseSeconds = 1800;  // Outlasts a pause in a live game.
  v1::PutMapHeader header;
  header.set_name(fmt::format("{}-{:08x}", prefix, std::random_device()()));
  *header.mutable_layout() = board.map().info.layout();
  *header.mutable_lifetime() = Ephemeral(kLeaseSeconds);
  absl::StatusOr<v1::MapInfo> info = client.PutMap(header, board.map().cells);
  if (!info.ok()) return info.status();
  return BoardPtr(new Board({*std::move(info), board.map().cells}), [client](const Board* lent) {
    if (client.state() == ConnectionState::kConnected) {
      client.DeleteMap(lent->name(), lent->map().info.uid()).IgnoreError();
    }
    delete lent;
  });
}

absl::Status CheckAnswer(const Board& board, const v1::Result& result) {
  if (result.has_error()) return StatusOf(result);
  if (result.map_version() == board.map().info.version()) return absl::OkStatus();
  return absl::AbortedError(fmt::format(
      "map '{0}' was edited meanwhile; to study a map that is in use, copy it first with "
      "`wayline map fork {0} NEW`",
      board.name()));
}

}  // namespace wayline::studies
