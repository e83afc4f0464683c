#include "client/studies/statechart/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "client/studies/statechart/load.h"

namespace wayline::studies::statechart {
namespace {

bool Lists(Source::Names names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

std::string Choices(Source::Names names) {
  return names.size() == 0 ? "it takes none" : fmt::format("it takes {}", fmt::join(names, ", "));
}

// Namespace declarations, and the layout that Qt Creator's chart editor saves.
bool HasNoMeaning(std::string_view name) {
  return name == "xmlns" || name.starts_with("xmlns:") || name.starts_with("xsi:") ||
         name.starts_with("qt:");
}

}  // namespace

std::vector<std::string> SplitWords(std::string_view text, const char* separators) {
  return absl::StrSplit(absl::string_view(text.data(), text.size()), absl::ByAnyChar(separators),
                        absl::SkipWhitespace());
}

Source::Source(std::string_view text, std::string_view file) : file_(file) {
  if (text.size() > kMaxChartBytes) {
    Refuse(1, fmt::format("a chart may hold at most {} bytes", kMaxChartBytes));
    return;
  }
  text_ = text;
  for (std::ptrdiff_t i = 0; i < std::ssize(text_); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(i + 1);
    if (text_[i] == '\0') Refuse(LineAt(i), "this is not UTF-8 text; save the chart as UTF-8");
  }
  const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
      text_.data(), text_.size(), pugi::parse_default | pugi::parse_trim_pcdata,
      pugi::encoding_utf8);
  if (!parsed) Refuse(LineAt(parsed.offset), fmt::format("bad XML: {}", parsed.description()));
  if (const pugi::xml_node extra = root().next_sibling()) {
    Refuse(Line(extra), "a file holds one <scxml> element and nothing after it");
  }
}

int Source::LineAt(std::ptrdiff_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  return std::max(1, static_cast<int>(next - line_starts_.begin()));
}

int Source::Line(pugi::xml_node node) const { return LineAt(node.offset_debug()); }

std::string Source::Describe(int line, std::string_view message) const {
  std::string text = fmt::format("{}:{}: {}", file_, line, message);
  std::ranges::replace_if(text, absl::ascii_iscntrl, ' ');
  return text;
}

void Source::Refuse(int line, std::string_view message) {
  if (status_.ok()) status_ = absl::InvalidArgumentError(Describe(line, message));
}

void Source::CheckAttributes(pugi::xml_node node, Names allowed) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view name = attribute.name();
    if (HasNoMeaning(name)) continue;
    if (!Lists(allowed, name)) {
      return Refuse(Line(attribute), fmt::format("unsupported attribute '{}' on <{}>; {}", name,
                                                 node.name(), Choices(allowed)));
    }
    if (node.attribute(attribute.name()) != attribute) {
      return Refuse(Line(attribute), fmt::format("<{}> has '{}' twice", node.name(), name));
    }
  }
}

std::vector<pugi::xml_node> Source::Open(pugi::xml_node node, Names attributes, Names children) {
  CheckAttributes(node, attributes);
  int depth = 0;
  for (pugi::xml_node above = node.parent(); above; above = above.parent()) ++depth;
  if (depth > kMaxNesting) {
    Refuse(Line(node), fmt::format("elements may nest at most {} deep", kMaxNesting));
  }
  std::vector<pugi::xml_node> elements;
  for (const pugi::xml_node child : node.children()) {
    if (!status_.ok()) break;
    if (child.type() != pugi::node_element) {
      if (std::string_view(node.name()) == "script") continue;
      Refuse(Line(child), fmt::format("stray text in <{}>; actions go in <script>", node.name()));
    } else if (Lists(children, child.name())) {
      elements.push_back(child);
    } else if (std::string_view(child.name()) != "qt:editorinfo") {
      Refuse(Line(child), fmt::format("unsupported element <{}> in <{}>; {}", child.name(),
                                      node.name(), Choices(children)));
    }
  }
  if (!status_.ok()) elements.clear();
  return elements;
}

pugi::xml_attribute Source::Require(pugi::xml_node node, const char* name) {
  const pugi::xml_attribute attribute = node.attribute(name);
  if (SplitWords(attribute.value()).empty()) {
    Refuse(Line(node), fmt::format("<{}> needs the attribute '{}'", node.name(), name));
  }
  return attribute;
}

}  // namespace wayline::studies::statechart
