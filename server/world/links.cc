#include "server/world/links.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "server/world/counted.h"

namespace wayline::server {
namespace {

// A page is split past this, and joins its neighbour if both fit in half of it. So an edit of a
// full map copies a few hundred pointers for its page, and as many for the table.
constexpr std::size_t kLinksPerPage = 256;

std::string_view NameOfLink(const LinkPtr& link) { return link->name; }

auto FirstLinkFrom(auto& links, std::string_view name) {
  return std::ranges::lower_bound(links, name, {}, NameOfLink);
}

}  // namespace

const std::vector<Links::PagePtr>& Links::pages() const {
  static const std::vector<PagePtr> none;
  return table_ ? table_->pages : none;
}

LinkPtr Links::Find(std::string_view name) const {
  const auto page = std::ranges::partition_point(
      pages(), [&](const PagePtr& each) { return each->links.back()->name < name; });
  if (page == pages().end()) return nullptr;
  const LinkPtr& link = *FirstLinkFrom((*page)->links, name);
  return link->name == name ? link : nullptr;
}

std::vector<LinkPtr> Links::After(std::string_view name, std::size_t limit) const {
  std::vector<LinkPtr> later;
  for (const PagePtr& page : pages()) {
    if (page->links.back()->name <= name) continue;
    for (const LinkPtr& link : page->links) {
      if (later.size() == limit) return later;
      if (link->name > name) later.push_back(link);
    }
  }
  return later;
}

LinkChanges Links::ChangesSince(const Links& earlier) const {
  if (table_ == earlier.table_) return {};
  // First the links of the pages that only one side has.
  std::vector<const LinkPtr*> before;
  std::vector<const LinkPtr*> after;
  const auto take = [](auto& page, std::vector<const LinkPtr*>& links) {
    for (const LinkPtr& link : (*page++)->links) links.push_back(&link);
  };
  auto old_page = earlier.pages().begin();
  auto new_page = pages().begin();
  while (old_page != earlier.pages().end() && new_page != pages().end()) {
    if (*old_page == *new_page) {
      ++old_page;
      ++new_page;
    } else if ((*old_page)->links.front()->name < (*new_page)->links.front()->name) {
      take(old_page, before);
    } else {
      take(new_page, after);
    }
  }
  while (old_page != earlier.pages().end()) take(old_page, before);
  while (new_page != pages().end()) take(new_page, after);

  LinkChanges changes;
  auto next = before.begin();
  for (const LinkPtr* link : after) {
    while (next != before.end() && (**next)->name < (*link)->name) {
      changes.removed.push_back(**next++);
    }
    if (next != before.end() && (**next == *link || ***next == **link)) {
      ++next;
    } else {
      changes.added.push_back(*link);
    }
  }
  while (next != before.end()) changes.removed.push_back(**next++);
  return changes;
}

Links::Editor::Editor(const Links& original) {
  pages_.reserve(original.pages().size() + 1);
  for (const PagePtr& page : original.pages()) pages_.push_back({page, {}});
}

std::vector<LinkPtr>& Links::Editor::OpenPage::Change() {
  if (original) changed = std::exchange(original, nullptr)->links;
  return changed;
}

std::vector<Links::Editor::OpenPage>::iterator Links::Editor::PageOf(std::string_view name) {
  return std::partition_point(pages_.begin(), pages_.end() - 1, [&](const OpenPage& page) {
    return page.links().back()->name < name;
  });
}

void Links::Editor::Put(Link link) {
  if (pages_.empty()) pages_.emplace_back();
  const auto page = PageOf(link.name);
  const auto found = FirstLinkFrom(page->links(), link.name);
  const bool replaces = found != page->links().end() && (*found)->name == link.name;
  if (replaces && **found == link) return;

  const auto position = found - page->links().begin();
  const std::size_t text_bytes = link.name.size() + link.kind.size();
  LinkPtr shared = MakeCounted(std::move(link), text_bytes);
  std::vector<LinkPtr>& links = page->Change();
  if (replaces) {
    links[position] = std::move(shared);
    return;
  }
  links.insert(links.begin() + position, std::move(shared));
  if (links.size() <= kLinksPerPage) return;
  OpenPage second_half{nullptr, {links.begin() + kLinksPerPage / 2, links.end()}};
  links.resize(kLinksPerPage / 2);
  pages_.insert(page + 1, std::move(second_half));
}

bool Links::Editor::Remove(std::string_view name) {
  if (pages_.empty()) return false;
  const auto page = PageOf(name);
  const auto found = FirstLinkFrom(page->links(), name);
  if (found == page->links().end() || (*found)->name != name) return false;

  const auto position = found - page->links().begin();
  std::vector<LinkPtr>& links = page->Change();
  links.erase(links.begin() + position);
  const auto fits_with = [&](const OpenPage& other) {
    return links.size() + other.links().size() <= kLinksPerPage / 2;
  };
  const auto join_next = [&](auto first) {
    std::ranges::copy(first[1].links(), std::back_inserter(first->Change()));
    pages_.erase(first + 1);
  };
  if (links.empty()) {
    pages_.erase(page);
  } else if (page != pages_.begin() && fits_with(page[-1])) {
    join_next(page - 1);
  } else if (page + 1 != pages_.end() && fits_with(page[1])) {
    join_next(page);
  }
  return true;
}

Links Links::Editor::Finish() && {
  Table table;
  table.pages.reserve(pages_.size());
  for (OpenPage& page : pages_) {
    table.size += page.links().size();
    const std::size_t bytes = page.changed.capacity() * sizeof(LinkPtr);
    table.pages.push_back(page.original ? std::move(page.original)
                                        : MakeCounted(Page{std::move(page.changed)}, bytes));
  }
  Links links;
  if (table.size > 0) links.table_ = MakeCounted(std::move(table), pages_.size() * sizeof(PagePtr));
  return links;
}

}  // namespace wayline::server
