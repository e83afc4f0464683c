#include "maps/formats/files.h"
#include "tests/unit/formats/reading.h"

namespace wayline::maps {
namespace {

using namespace std::string_literals;

constexpr std::string_view kGreys = "P2 4 1 255  0 127 128 255";
constexpr std::string_view kBlueWhiteBlack = "P3 3 1 1  0 0 1  1 1 1  0 0 0";

TEST(Images, DarkPixelsBlock) {
  EXPECT_THAT(Read(kGreys), Draws("##.."));
  EXPECT_THAT(Read(kGreys, {.threshold = 200}), Draws("###."));
  EXPECT_THAT(Read(kGreys, {.threshold = 0}), IsRefused("1 to 255"));
}

TEST(Images, AColourLegendMustCoverEveryPixel) {
  ReadOptions options{.costs = {{"~", 4}}, .colors = {{0x0000FF, "~"}, {0xFFFFFF, "."}}};
  EXPECT_THAT(Read(kBlueWhiteBlack, options), IsRefused("pixel 2,0 has the colour 000000"));
  options.colors[0] = "#";
  EXPECT_THAT(Read(kBlueWhiteBlack, options), Draws("4.#"));
  options.threshold = 5;
  EXPECT_THAT(Read(kBlueWhiteBlack, options), IsRefused("not both"));
}

TEST(Images, BinaryPixelsThatLookLikeBlanksAreKept) {
  EXPECT_THAT(Read("P5 3 1 255\n\n \xFF"), Draws("##."));
  EXPECT_THAT(Read("P5\r\n2 1\r\n255\r\n\xFF\0"s), Draws(".#"));
}

TEST(Images, BrokenNetpbmIsRefused) {
  EXPECT_THAT(Read("P5 8000 8000 255\nabc"), IsRefused("cut short"));
  EXPECT_THAT(Read("P5 900000 900000 255\n"), IsRefused("past the limit"));
  EXPECT_THAT(Read("P2 1 1 0\n0"), IsRefused("header"));
  EXPECT_THAT(Read("P2 2 1 15\n3\n16"), IsRefused("m:3: pixel 1,0"));
  EXPECT_THAT(Read("P2 1 1 15\n3 3"), IsRefused("more pixels"));
}

TEST(Images, BrokenOrLargePngIsRefused) {
  const std::string png = ReadWholeFile(Fixture("png/palette.png")).value();
  EXPECT_THAT(Read(png, {.max_side = 5}), IsRefused("6 x 4 cells is past the limit of 5"));
  EXPECT_THAT(Read(png.substr(0, png.size() - 20)), IsRefused("cut short"));
  std::string damaged = png;
  damaged[20] ^= 1;
  EXPECT_THAT(Read(damaged), IsRefused("not a valid PNG"));
}

}  // namespace
}  // namespace wayline::maps
