#pragma once

#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "wayline/client.h"

namespace wayline::studies {

// Seeker ids that no other study or game on the map uses. Their state is released when this goes.
class SeekerNames {
 public:
  SeekerNames(Client client, std::string map, std::string_view study)
      : client_(std::move(client)),
        map_(std::move(map)),
        prefix_(std::string(study) + '-' + std::to_string(std::random_device()()) + '-') {}
  SeekerNames(const SeekerNames&) = delete;
  SeekerNames& operator=(const SeekerNames&) = delete;
  // If the release fails, they expire by themselves.
  ~SeekerNames() { client_.ReleaseSeekers(map_, names_).IgnoreError(); }

  std::string Next() { return names_.emplace_back(prefix_ + std::to_string(names_.size())); }

 private:
  Client client_;
  std::string map_;
  std::string prefix_;
  std::vector<std::string> names_;
};

}  // namespace wayline::studies
