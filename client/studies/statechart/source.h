#pragma once

#include <cstddef>
#include <initializer_list>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"

namespace wayline::studies::statechart {

// The words of `text`, between any of `separators`.
std::vector<std::string> SplitWords(std::string_view text, const char* separators = " \t\r\n");

// An XML document that knows the line of each of its parts, and keeps the first fault found in it.
// Readers go on after a fault and look at status() once, so they need not pass errors up.
class Source {
 public:
  using Names = std::initializer_list<std::string_view>;

  Source(std::string_view text, std::string_view file);

  pugi::xml_node root() const { return document_.document_element(); }
  const absl::Status& status() const { return status_; }

  int Line(pugi::xml_node node) const;
  int Line(pugi::xml_attribute attribute) const { return LineAt(attribute.name() - text_.data()); }

  // "FILE:LINE: message".
  std::string Describe(int line, std::string_view message) const;
  void Refuse(int line, std::string_view message);

  // The child elements of `node`. Refuses text, attributes and children that are not listed, and
  // nesting that is too deep. After any fault it returns none, which ends every recursion.
  std::vector<pugi::xml_node> Open(pugi::xml_node node, Names attributes, Names children);

  // Refuses an attribute that is missing or blank.
  pugi::xml_attribute Require(pugi::xml_node node, const char* name);

 private:
  int LineAt(std::ptrdiff_t offset) const;
  void CheckAttributes(pugi::xml_node node, Names allowed);

  std::string file_;
  std::string text_;  // Parsed in place, so the address of a name gives its offset.
  std::vector<std::ptrdiff_t> line_starts_ = {0};
  pugi::xml_document document_;
  absl::Status status_;
};

}  // namespace wayline::studies::statechart
