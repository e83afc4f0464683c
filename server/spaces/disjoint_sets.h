#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace wayline::server {

// Union-find over the numbers from 0. A set is known by its least member.
class DisjointSets {
 public:
  using Member = std::uint32_t;

  Member size() const { return parents_.size(); }
  // Adds the next `count` numbers, each in a set of its own.
  void Add(Member count) {
    const Member first = size();
    parents_.resize(first + count);
    std::iota(parents_.begin() + first, parents_.end(), first);
  }

  void Unite(Member a, Member b) {
    a = RootOf(a);
    b = RootOf(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

  // The set of each member.
  std::vector<Member> Roots() && {
    for (Member& parent : parents_) parent = parents_[parent];  // Parents precede their children.
    return std::move(parents_);
  }

 private:
  Member RootOf(Member member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  std::vector<Member> parents_;
};

}  // namespace wayline::server
