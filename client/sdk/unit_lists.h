// The parallel lists in which units travel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>

#include "google/protobuf/repeated_field.h"

namespace wayline::internal {

// An entry for each unit.
template <typename Entry, typename Unit, typename Get>
void FillList(google::protobuf::RepeatedField<Entry>* list, std::span<const Unit> units, Get get) {
  list->Reserve(static_cast<int>(units.size()));
  for (const Unit& unit : units) list->Add(std::invoke(get, unit));
}

// The same, but the list stays empty if every entry would be `usual`.
template <typename Entry, typename Unit, typename Get>
void FillOptionalList(google::protobuf::RepeatedField<Entry>* list, std::span<const Unit> units,
                      Get get, Entry usual = {}) {
  const auto differs = [&](const Unit& unit) { return std::invoke(get, unit) != usual; };
  if (std::ranges::any_of(units, differs)) FillList(list, units, get);
}

// 0 or false past the list's end.
template <typename Entry>
Entry EntryAt(const google::protobuf::RepeatedField<Entry>& list, std::size_t index) {
  return index < static_cast<std::size_t>(list.size()) ? list[static_cast<int>(index)] : Entry{};
}

}  // namespace wayline::internal
