#include "maps/formats/image/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "maps/formats/legend.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr Color kPlain{243, 243, 238};
constexpr Color kStone{44, 48, 58};

std::optional<Color> FamiliarHue(const std::string& name) {
  constexpr std::pair<std::string_view, Color> kHues[] = {
      {"water river sea lake ocean ford shallows", {104, 166, 222}},
      {"mud dirt", {170, 128, 88}},
      {"swamp marsh bog", {132, 150, 110}},
      {"danger lava fire hazard trap", {236, 110, 96}},
      {"forest wood woods tree trees jungle", {96, 164, 104}},
      {"grass meadow", {190, 222, 160}},
      {"sand desert beach", {240, 220, 150}},
      {"road path bridge", {222, 200, 160}},
      {"hill hills mountain mountains rock rubble", {172, 160, 152}},
      {"snow ice", {206, 234, 244}},
  };
  const std::string lower = Lowercase(name);
  std::string_view words = lower;
  for (std::string_view word; !(word = TakeWord(words, " _-")).empty();) {
    for (auto [names, hue] : kHues) {
      while (!names.empty()) {
        if (TakeWord(names) == word) return hue;
      }
    }
  }
  return std::nullopt;
}

// Lightness falls as the hue turns, so the order shows without telling red from green.
Color ColorOfCost(double cost) {
  struct Stop {
    double cost;
    Color color;
  };
  constexpr std::array<Stop, 12> kStops = {{{0.01, {214, 176, 96}},
                                            {0.5, {230, 204, 144}},
                                            {1, kPlain},
                                            {2, {198, 226, 176}},
                                            {3, {160, 206, 150}},
                                            {4, {196, 192, 96}},
                                            {5, {218, 166, 84}},
                                            {6, {216, 140, 110}},
                                            {7, {196, 126, 150}},
                                            {8, {162, 118, 186}},
                                            {20, {128, 128, 204}},
                                            {10'000, {164, 124, 130}}}};
  if (!IsValidCost(cost)) return kPlain;
  const auto* above =
      std::ranges::lower_bound(kStops.begin() + 1, kStops.end(), cost, {}, &Stop::cost);
  const Stop& below = *(above - 1);
  return Blend(below.color, above->color,
               std::log(cost / below.cost) / std::log(above->cost / below.cost));
}

}  // namespace

Color TerrainColor(const Terrain& terrain) {
  if (terrain.color) return *terrain.color;
  const std::optional<Color> hue = FamiliarHue(terrain.name);
  if (!terrain.blocked) return hue.value_or(ColorOfCost(terrain.cost));
  if (hue) return Blend(*hue, kStone, 0.6);
  return IsOneOf(terrain.symbol, {"#", "@", "%"}) ? kStone : Color{78, 88, 106};
}

}  // namespace wayline::maps
