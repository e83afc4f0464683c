#pragma once

#include <random>
#include <string>

#include "server/spaces/map_view.h"

namespace wayline::server {

// A random map of any kind, a random profile for it, and random edits. A seed fixes all of them.
class RandomWorld {
 public:
  RandomWorld(std::uint64_t seed, int max_side);

  const ContentPtr& first() const { return first_; }
  const Profile& profile() const { return profile_; }
  MapView ViewOf(ContentPtr content) const;
  std::string Describe() const;

  // Changes cells, obstacles or links.
  ContentPtr Edit(const ContentPtr& content);
  MapView WithExtraCosts(const MapView& view);

  int Below(int count) { return static_cast<int>(random_() % count); }
  bool OneIn(int count) { return Below(count) == 0; }
  template <typename List>
  auto Pick(const List& list) {
    return list[Below(static_cast<int>(list.size()))];
  }
  Cell AnyCell();
  // On the floor of `centre`, and at most `reach` away on each axis.
  Cell CellNear(Cell centre, int reach);

 private:
  TerrainId AnyGround();
  Rect AnyArea();
  void PutLink(Links::Editor& links);

  std::mt19937_64 random_;
  bool one_cost_ = false;
  bool only_crates_ = false;  // Whether most edits just place blocking obstacles.
  bool has_links_ = false;
  Floors floors_ = {1, 1};
  std::string kind_;
  ContentPtr first_;
  Profile profile_;
};

}  // namespace wayline::server
