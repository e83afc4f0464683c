#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace wayline::server {

// A map's links or the like, in order of name, in copy-on-write pages. Immutable; a copy shares
// everything. An item has a `name`, `==` and `heap_bytes()`. To use the set for a new type, include
// named_set_impl.h in one source file and instantiate it there.
template <typename Item>
class NamedSet {
 public:
  // Versions and forks share each item that they have in common, so its address identifies it.
  using ItemPtr = std::shared_ptr<const Item>;
  class Editor;

  // Each list is in order of name. An item that was moved or altered is in both.
  struct Changes {
    std::vector<ItemPtr> removed;
    std::vector<ItemPtr> added;

    bool empty() const { return removed.empty() && added.empty(); }
  };

  std::size_t size() const { return table_ ? table_->size : 0; }
  bool empty() const { return size() == 0; }

  // Null if there is none.
  ItemPtr Find(std::string_view name) const;
  // Up to `limit` items whose names follow `name`.
  std::vector<ItemPtr> After(std::string_view name, std::size_t limit) const;
  // Calls `visit` with each ItemPtr.
  template <typename Visit>
  void ForEach(Visit visit) const {
    for (const PagePtr& page : pages()) {
      for (const ItemPtr& item : page->items) visit(item);
    }
  }

  // Right for any two sets, and takes time only for the pages that they do not share.
  Changes ChangesSince(const NamedSet& earlier) const;

 private:
  // Never empty, and in order of name both within and across pages.
  struct Page {
    std::vector<ItemPtr> items;
  };
  using PagePtr = std::shared_ptr<const Page>;
  struct Table {
    std::vector<PagePtr> pages;
    std::size_t size = 0;
  };

  static auto FirstItemFrom(const std::vector<ItemPtr>& items, std::string_view name) {
    return std::ranges::partition_point(items,
                                        [&](const ItemPtr& item) { return item->name < name; });
  }
  const std::vector<PagePtr>& pages() const;

  std::shared_ptr<const Table> table_;  // Null for no items.
};

// Makes a changed copy, which shares the pages that it did not change.
template <typename Item>
class NamedSet<Item>::Editor {
 public:
  explicit Editor(const NamedSet& original = {});

  // Adds the item, or replaces the one of its name. Checks nothing.
  void Put(Item item);
  // Whether there was such an item.
  bool Remove(std::string_view name);

  NamedSet Finish() &&;

 private:
  // A page is split past this, and joins its neighbour if both fit in half of it. So an edit of a
  // full map copies a few hundred pointers for its page, and as many for the table.
  static constexpr std::size_t kItemsPerPage = 256;

  // A page of the original, until it is first changed.
  struct OpenPage {
    PagePtr original;
    std::vector<ItemPtr> changed;

    const std::vector<ItemPtr>& items() const { return original ? original->items : changed; }
    std::vector<ItemPtr>& Change();
  };

  // The one that holds the name, or would. There must be one.
  typename std::vector<OpenPage>::iterator PageOf(std::string_view name);

  std::vector<OpenPage> pages_;
};

}  // namespace wayline::server
