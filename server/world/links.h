#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/world/cell.h"

namespace wayline::server {

inline constexpr std::size_t kMaxLinks = 65'536;  // On one map.
inline constexpr double kMaxLinkCost = 1'000'000;

// A named step from one position to another: stairs, a drop, a teleporter.
template <typename Position>
struct BasicLink {
  std::string name;
  Position from;
  Position to;
  double cost = 1;   // Of the whole step, from 0.
  std::string kind;  // A word that a profile may rule out, or empty.
  int max_size = 0;  // Of the units that may take it; 0 for any.
  bool two_way = false;

  // The same link between other ends, which may be of another type.
  template <typename Other>
  BasicLink<Other> Between(Other new_from, Other new_to) const {
    return {name, new_from, new_to, cost, kind, max_size, two_way};
  }
  bool operator==(const BasicLink&) const = default;
};

// As a map holds it: its ends are cells of the sheet (floors.h).
using Link = BasicLink<Cell>;
// Versions and forks share each link that they have in common, so its address identifies it.
using LinkPtr = std::shared_ptr<const Link>;

// Each list is in order of name. A link that was moved or altered is in both.
struct LinkChanges {
  std::vector<LinkPtr> removed;
  std::vector<LinkPtr> added;

  bool empty() const { return removed.empty() && added.empty(); }
};

// A map's links, in order of name, in copy-on-write pages. Immutable; a copy shares everything.
class Links {
 public:
  class Editor;

  std::size_t size() const { return table_ ? table_->size : 0; }
  bool empty() const { return size() == 0; }

  // Null if there is none.
  LinkPtr Find(std::string_view name) const;
  // Up to `limit` links whose names follow `name`.
  std::vector<LinkPtr> After(std::string_view name, std::size_t limit) const;
  // Calls `visit` with each LinkPtr.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (const PagePtr& page : pages()) {
      for (const LinkPtr& link : page->links) visit(link);
    }
  }

  // Right for any two sets, and takes time only for the pages that they do not share.
  LinkChanges ChangesSince(const Links& earlier) const;

 private:
  // Never empty, and in order of name both within and across pages.
  struct Page {
    std::vector<LinkPtr> links;
  };
  using PagePtr = std::shared_ptr<const Page>;
  struct Table {
    std::vector<PagePtr> pages;
    std::size_t size = 0;
  };

  const std::vector<PagePtr>& pages() const;

  std::shared_ptr<const Table> table_;  // Null for no links.
};

// Makes a changed copy, which shares the pages that it did not change.
class Links::Editor {
 public:
  explicit Editor(const Links& original = {});

  // Adds the link, or replaces the one of its name. Checks nothing.
  void Put(Link link);
  // Whether there was such a link.
  bool Remove(std::string_view name);

  Links Finish() &&;

 private:
  // A page of the original, until it is first changed.
  struct OpenPage {
    PagePtr original;
    std::vector<LinkPtr> changed;

    const std::vector<LinkPtr>& links() const { return original ? original->links : changed; }
    std::vector<LinkPtr>& Change();
  };

  // The one that holds the name, or would. There must be one.
  std::vector<OpenPage>::iterator PageOf(std::string_view name);

  std::vector<OpenPage> pages_;
};

}  // namespace wayline::server
