#pragma once

#include <string>
#include <vector>

#include "tests/support/eventually.h"
#include "tests/support/server_process.h"

namespace wayline::test {

// One corridor that winds from 0,0 through every even row.
inline std::vector<std::string> Serpentine(int width, int height) {
  std::vector<std::string> rows(height, std::string(width, '.'));
  for (int y = 1; y < height; y += 2) {
    rows[y].assign(width, '#');
    rows[y][y % 4 == 1 ? width - 1 : 0] = '.';
  }
  return rows;
}

inline v1::Batch OnePath(std::string_view map, Cell start, Cell goal) {
  v1::Batch batch;
  AddPath(AddGroup(batch, map), start, goal);
  return batch;
}

// For a client that has to outlast a restart on a busy machine.
inline ClientOptions Patient(ClientOptions options) {
  options.connect_timeout = options.batch_timeout = std::chrono::minutes(1);
  return options;
}

}  // namespace wayline::test
