#pragma once

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/world/counted.h"
#include "server/world/named_set.h"

namespace wayline::server {

template <typename Item>
auto NamedSet<Item>::pages() const -> const std::vector<PagePtr>& {
  static const std::vector<PagePtr> none;
  return table_ ? table_->pages : none;
}

template <typename Item>
auto NamedSet<Item>::Find(std::string_view name) const -> ItemPtr {
  const auto page = std::ranges::partition_point(
      pages(), [&](const PagePtr& each) { return each->items.back()->name < name; });
  if (page == pages().end()) return nullptr;
  const ItemPtr& item = *FirstItemFrom((*page)->items, name);
  return item->name == name ? item : nullptr;
}

template <typename Item>
auto NamedSet<Item>::After(std::string_view name, std::size_t limit) const -> std::vector<ItemPtr> {
  std::vector<ItemPtr> later;
  for (const PagePtr& page : pages()) {
    if (page->items.back()->name <= name) continue;
    for (const ItemPtr& item : page->items) {
      if (later.size() == limit) return later;
      if (item->name > name) later.push_back(item);
    }
  }
  return later;
}

template <typename Item>
auto NamedSet<Item>::ChangesSince(const NamedSet& earlier) const -> Changes {
  if (table_ == earlier.table_) return {};
  // First the items of the pages that only one side has.
  std::vector<const ItemPtr*> before;
  std::vector<const ItemPtr*> after;
  const auto take = [](auto& page, std::vector<const ItemPtr*>& items) {
    for (const ItemPtr& item : (*page++)->items) items.push_back(&item);
  };
  auto old_page = earlier.pages().begin();
  auto new_page = pages().begin();
  while (old_page != earlier.pages().end() && new_page != pages().end()) {
    if (*old_page == *new_page) {
      ++old_page;
      ++new_page;
    } else if ((*old_page)->items.front()->name < (*new_page)->items.front()->name) {
      take(old_page, before);
    } else {
      take(new_page, after);
    }
  }
  while (old_page != earlier.pages().end()) take(old_page, before);
  while (new_page != pages().end()) take(new_page, after);

  Changes changes;
  auto next = before.begin();
  for (const ItemPtr* item : after) {
    while (next != before.end() && (**next)->name < (*item)->name) {
      changes.removed.push_back(**next++);
    }
    if (next != before.end() && (**next == *item || ***next == **item)) {
      ++next;
    } else {
      changes.added.push_back(*item);
    }
  }
  while (next != before.end()) changes.removed.push_back(**next++);
  return changes;
}

template <typename Item>
NamedSet<Item>::Editor::Editor(const NamedSet& original) {
  pages_.reserve(original.pages().size() + 1);
  for (const PagePtr& page : original.pages()) pages_.push_back({page, {}});
}

template <typename Item>
auto NamedSet<Item>::Editor::OpenPage::Change() -> std::vector<ItemPtr>& {
  if (original) changed = std::exchange(original, nullptr)->items;
  return changed;
}

template <typename Item>
auto NamedSet<Item>::Editor::PageOf(std::string_view name) ->
    typename std::vector<OpenPage>::iterator {
  return std::partition_point(pages_.begin(), pages_.end() - 1, [&](const OpenPage& page) {
    return page.items().back()->name < name;
  });
}

template <typename Item>
void NamedSet<Item>::Editor::Put(Item item) {
  if (pages_.empty()) pages_.emplace_back();
  const auto page = PageOf(item.name);
  const auto found = FirstItemFrom(page->items(), item.name);
  const bool replaces = found != page->items().end() && (*found)->name == item.name;
  if (replaces && **found == item) return;

  const auto position = found - page->items().begin();
  const std::size_t heap_bytes = item.heap_bytes();
  ItemPtr shared = MakeCounted(std::move(item), heap_bytes);
  std::vector<ItemPtr>& items = page->Change();
  if (replaces) {
    items[position] = std::move(shared);
    return;
  }
  items.insert(items.begin() + position, std::move(shared));
  if (items.size() <= kItemsPerPage) return;
  OpenPage second_half{nullptr, {items.begin() + kItemsPerPage / 2, items.end()}};
  items.resize(kItemsPerPage / 2);
  pages_.insert(page + 1, std::move(second_half));
}

template <typename Item>
bool NamedSet<Item>::Editor::Remove(std::string_view name) {
  if (pages_.empty()) return false;
  const auto page = PageOf(name);
  const auto found = FirstItemFrom(page->items(), name);
  if (found == page->items().end() || (*found)->name != name) return false;

  const auto position = found - page->items().begin();
  std::vector<ItemPtr>& items = page->Change();
  items.erase(items.begin() + position);
  const auto fits_with = [&](const OpenPage& other) {
    return items.size() + other.items().size() <= kItemsPerPage / 2;
  };
  const auto join_next = [&](auto first) {
    std::ranges::copy(first[1].items(), std::back_inserter(first->Change()));
    pages_.erase(first + 1);
  };
  if (items.empty()) {
    pages_.erase(page);
  } else if (page != pages_.begin() && fits_with(page[-1])) {
    join_next(page - 1);
  } else if (page + 1 != pages_.end() && fits_with(page[1])) {
    join_next(page);
  }
  return true;
}

template <typename Item>
NamedSet<Item> NamedSet<Item>::Editor::Finish() && {
  Table table;
  table.pages.reserve(pages_.size());
  for (OpenPage& page : pages_) {
    table.size += page.items().size();
    const std::size_t bytes = page.changed.capacity() * sizeof(ItemPtr);
    table.pages.push_back(page.original ? std::move(page.original)
                                        : MakeCounted(Page{std::move(page.changed)}, bytes));
  }
  NamedSet items;
  if (table.size > 0) items.table_ = MakeCounted(std::move(table), pages_.size() * sizeof(PagePtr));
  return items;
}

}  // namespace wayline::server
