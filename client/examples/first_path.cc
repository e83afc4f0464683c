// Puts a small map on the server in $WAYLINE_SERVER, and asks for one path.

#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <vector>

#include "wayline/client.h"

namespace {

int Fail(const absl::Status& status) {
  std::cerr << status << "\n";
  return EXIT_FAILURE;
}

}  // namespace

int main() {
  const absl::StatusOr<wayline::Client> client = wayline::Client::Connect();
  if (!client.ok()) return Fail(client.status());

  wayline::v1::PutMapHeader map;
  map.set_name("room-" + std::to_string(std::random_device()()));
  *map.mutable_lifetime() = wayline::Ephemeral(/*idle_lease_seconds=*/10);
  map.mutable_layout()->set_width(5);
  map.mutable_layout()->set_height(3);
  // Without a legend, terrain 0 is open and 1 is blocked.
  const std::vector<std::uint8_t> cells = {0, 0, 1, 0, 0,  //
                                           0, 0, 1, 0, 0,  //
                                           0, 0, 0, 0, 0};
  if (const auto put = client->PutMap(map, cells); !put.ok()) return Fail(put.status());

  const absl::StatusOr<wayline::v1::PathAnswer> path = client->FindPath(map.name(), {0, 0}, {4, 0});
  if (!path.ok()) return Fail(path.status());
  std::cout << wayline::NameOf(path->outcome()) << ", at cost " << path->cost() << ":";
  const std::vector<wayline::Cell> steps = wayline::PathCells(*path);
  for (const wayline::Cell cell : steps) std::cout << " " << cell.x << "," << cell.y;
  std::cout << "\n";
  const bool went_round_the_wall = steps.size() == 7 && steps[3] == wayline::Cell{2, 2};
  return went_round_the_wall ? EXIT_SUCCESS : EXIT_FAILURE;
}
