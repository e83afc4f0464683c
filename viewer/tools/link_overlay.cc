#include "viewer/tools/link_overlay.h"

#include <cstddef>
#include <vector>

#include "viewer/model/describe.h"
#include "viewer/model/furnishing.h"

namespace wayline::viewer {
namespace {

constexpr std::size_t kMaxLinksDrawn = 2'000;

struct LinkInView {
  const v1::Link* link;
  Cell here;  // The end that is in view; of two, the one that it leads from.
  Cell there;
};

std::vector<LinkInView> LinksInView(const Canvas& canvas, std::size_t most) {
  std::vector<LinkInView> links;
  for (const auto& [name, link] : canvas.map().links) {
    if (links.size() == most) break;
    const Cell from = ToCell(link.from());
    const Cell to = ToCell(link.to());
    if (Contains(canvas.visible(), from)) {
      links.push_back({&link, from, to});
    } else if (Contains(canvas.visible(), to)) {
      links.push_back({&link, to, from});
    }
  }
  return links;
}

void DrawLinkArrow(Surface& surface, Point from, Point to, bool two_way) {
  surface.Marker(Glyph::kRing, from, kLinkColor, 4);
  surface.Marker(Glyph::kRing, to, kLinkColor, 4);
  surface.Arrow(from, to, kLinkColor, 2);
  if (two_way) surface.Arrow(to, from, kLinkColor, 2);
  surface.Key(Glyph::kArrow, kLinkColor, "link");
}

void LabelLinks(Canvas& canvas) {
  constexpr std::size_t kMaxLabelled = 16;
  const std::vector<LinkInView> links = LinksInView(canvas, kMaxLabelled + 1);
  const std::optional<Cell> mouse = canvas.hovered();
  if (links.size() <= kMaxLabelled) {
    for (const LinkInView& each : links) {
      canvas.Tag(canvas.grid().CenterOf(each.here), LinkLabel(*each.link, canvas.floor()));
    }
  }
  if (const v1::Link* link = mouse ? LinkAt(canvas.map(), *mouse) : nullptr) {
    canvas.readout = DescribeLink(*link);
  }
}

}  // namespace

void DrawLinks(Canvas& canvas) {
  for (const auto& [link, here, there] : LinksInView(canvas, kMaxLinksDrawn)) {
    const Point from = canvas.grid().CenterOf(ToCell(link->from()));
    const Point to = canvas.grid().CenterOf(ToCell(link->to()));
    if (here.floor == there.floor) {
      DrawLinkArrow(canvas, from, to, link->two_way());
    } else if (link->two_way() || here == ToCell(link->from())) {
      const bool up = there.floor > here.floor;
      const Glyph glyph = up ? Glyph::kUp : Glyph::kDown;
      canvas.Marker(glyph, canvas.grid().CenterOf(here), kLinkColor, 6);
      canvas.Key(glyph, kLinkColor, up ? "link up" : "link down");
    } else {
      canvas.Marker(Glyph::kRing, to, kLinkColor, 4);
      canvas.Key(Glyph::kRing, kLinkColor, "a link's exit");
    }
  }
  LabelLinks(canvas);
}

void DrawLinks(MeshCanvas& canvas) {
  std::size_t drawn = 0;
  for (const auto& [name, link] : canvas.mesh().links) {
    const Point from = ToPoint(link.from());
    const Point to = ToPoint(link.to());
    if (!canvas.IsInView(from) && !canvas.IsInView(to)) continue;
    DrawLinkArrow(canvas, from, to, link.two_way());
    if (++drawn == kMaxLinksDrawn) break;
  }
  if (const v1::MeshLink* link = LinkUnderMouse(canvas)) {
    const Point from = ToPoint(link->from());
    canvas.Tag(canvas.IsMouseNear(from) ? from : ToPoint(link->to()), link->name());
    canvas.readout = DescribeLink(*link);
  }
}

const v1::MeshLink* LinkUnderMouse(const MeshCanvas& canvas) {
  for (const auto& [name, link] : canvas.mesh().links) {
    if (canvas.IsMouseNear(ToPoint(link.from())) || canvas.IsMouseNear(ToPoint(link.to())))
      return &link;
  }
  return nullptr;
}

}  // namespace wayline::viewer
