#pragma once

#include <optional>
#include <string>

#include "viewer/model/session.h"

namespace wayline::viewer {

// The server's address and state, the choice of map, and the view's buttons.
class TopBar {
 public:
  // What the user asked for in one frame.
  struct Requests {
    std::optional<std::string> address;
    std::optional<std::string> map;
    bool fit = false;
    bool toggle_grid = false;
    bool help = false;
  };

  explicit TopBar(std::string address) : address_(std::move(address)) {}

  Requests Draw(const Connection& connection, const std::string& map, bool grid);

 private:
  std::optional<std::string> DrawMapList(const Connection& connection, const std::string& map);

  std::string address_;
  std::string wanted_map_;
};

}  // namespace wayline::viewer
