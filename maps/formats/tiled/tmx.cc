// https://doc.mapeditor.org/en/stable/reference/tmx-map-format/
#include "maps/formats/tiled/tmx.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>

#include "maps/formats/readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

constexpr const char* kByteOffsetKey = "wayline:offset";
constexpr int kMaxXmlDepth = 64;
constexpr std::int64_t kMaxXmlElements = 5'000'000;

class TmxTranslator {
 public:
  explicit TmxTranslator(const Source& source) : source_(source) {}

  Json Translate(pugi::xml_node element, int depth) {
    Json json = Json::object();
    if (depth > kMaxXmlDepth) {
      Fail(element, fmt::format("nested past the limit of {} levels", kMaxXmlDepth));
      return json;
    }
    json[kByteOffsetKey] = element.offset_debug();
    CopyAttributes(element, json);
    for (const pugi::xml_node child : element.children()) AddChild(child, depth + 1, json);
    return json;
  }

  const absl::Status& status() const { return status_; }

 private:
  void CopyAttributes(pugi::xml_node element, Json& json) {
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const char* name = attribute.name();
      if (IsOneOf(name,
                  {"x", "y", "width", "height", "tilewidth", "tileheight", "offsetx", "offsety",
                   "rotation", "id", "gid", "firstgid", "skewx", "skewy", "hexsidelength"})) {
        json[name] = ToNumber(element, name, attribute.value());
      } else if (IsOneOf(name, {"name", "value", "orientation", "source", "template", "encoding",
                                "compression", "objectalignment", "type", "class", "propertytype",
                                "staggeraxis", "staggerindex", "tilerendersize"})) {
        json[name] = attribute.value();
      } else if (IsOneOf(name, {"infinite"})) {
        json[name] = attribute.as_bool();
      }
    }
  }

  void AddChild(pugi::xml_node child, int depth, Json& parent) {
    const std::string tag = child.name();
    const std::string_view around = child.parent().name();
    if (IsOneOf(tag, {"tileoffset", "grid"}) || (around == "tile" && tag == "objectgroup") ||
        (around == "template" && IsOneOf(tag, {"tileset", "object"}))) {
      parent[tag] = Translate(child, depth);
    } else if (IsOneOf(tag, {"layer", "objectgroup", "group", "imagelayer"})) {
      Json layer = Translate(child, depth);
      layer["type"] = tag == "layer" ? "tilelayer" : tag;
      parent["layers"].push_back(std::move(layer));
    } else if (around == "tile" && tag == "image") {
      parent["imagewidth"] = child.attribute("width").as_int();
      parent["imageheight"] = child.attribute("height").as_int();
    } else if (IsOneOf(tag, {"tileset", "tile", "object"})) {
      parent[tag + "s"].push_back(Translate(child, depth));
    } else if (tag == "properties") {
      for (const pugi::xml_node property : child.children("property")) {
        Json json = Translate(property, depth);
        if (!json.contains("value") && !property.text().empty())
          json["value"] = property.text().get();
        parent[tag].push_back(std::move(json));
      }
    } else if (IsOneOf(tag, {"ellipse", "capsule", "point", "text"})) {
      parent[tag] = true;
    } else if (IsOneOf(tag, {"polygon", "polyline"})) {
      parent[tag] = ToPoints(child);
    } else if (tag == "data") {
      AddData(child, parent);
    }
  }

  void AddData(pugi::xml_node data, Json& layer) {
    CopyAttributes(data, layer);
    const auto fill = [&](pugi::xml_node holder, Json& target) {
      target[kByteOffsetKey] = holder.offset_debug();
      if (!data.attribute("encoding").empty()) {
        target["data"] = holder.text().get();
        return;
      }
      Json& gids = target["data"] = Json::array();
      for (const pugi::xml_node tile : holder.children("tile")) {
        gids.push_back(ToNumber(tile, "gid", tile.attribute("gid").as_string("0")));
      }
    };
    if (!data.child("chunk")) fill(data, layer);
    for (const pugi::xml_node chunk : data.children("chunk")) {
      Json json = Json::object();
      CopyAttributes(chunk, json);
      fill(chunk, json);
      layer["chunks"].push_back(std::move(json));
    }
  }

  Json ToPoints(pugi::xml_node polygon) {
    Json points = Json::array();
    std::string_view rest = polygon.attribute("points").value();
    for (std::string_view pair; !(pair = TakeWord(rest)).empty() && status_.ok();) {
      const size_t comma = std::min(pair.find(','), pair.size() - 1);
      Json& point = points.emplace_back();
      point["x"] = ToNumber(polygon, "a point's x", pair.substr(0, comma));
      point["y"] = ToNumber(polygon, "a point's y", pair.substr(comma + 1));
      if (std::ssize(points) > kMaxXmlElements) Fail(polygon, "the polygon has too many points");
    }
    return points;
  }

  double ToNumber(pugi::xml_node element, std::string_view what, std::string_view text) {
    const std::optional<double> number = ParseNumber(Trim(text));
    if (number && std::isfinite(*number)) return *number;
    Fail(element, fmt::format("{} must be a number, but is {}", what, Quoted(text)));
    return 0;
  }

  void Fail(pugi::xml_node element, std::string_view cause) {
    if (!status_.ok()) return;
    status_ = source_.Refuse(LineAt(source_.content(), element.offset_debug()), cause);
  }

  const Source& source_;
  absl::Status status_;
};

absl::StatusOr<Json> TranslateTmx(const Source& source) {
  const std::string_view text = source.content();
  if (std::ranges::count(text, '<') > kMaxXmlElements) {
    return source.Refuse(fmt::format(
        "past the limit of {} XML tags; save the tile layers as CSV or base64", kMaxXmlElements));
  }
  pugi::xml_document document;  // pugixml expands no entities that a document defines.
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    return source.Refuse(LineAt(text, parsed.offset),
                         fmt::format("not valid XML: {}", parsed.description()));
  }
  TmxTranslator translator(source);
  Json root = translator.Translate(document.document_element(), 0);
  MAPS_RETURN_IF_ERROR(translator.status());
  root["type"] = document.document_element().name();
  return root;
}

}  // namespace

bool LooksLikeXml(std::string_view text) {
  text = Trim(text);
  if (text.starts_with("<?xml") || text.starts_with("<!--") || text.starts_with("<!DOCTYPE")) {
    return true;
  }
  return IsOneOf(TakeWord(text, " \t\r\n>"), {"<map", "<tileset", "<template"});
}

absl::StatusOr<Json> ParseTiled(const Source& source, std::string_view type) {
  MAPS_ASSIGN_OR_RETURN(Json root,
                        LooksLikeXml(source.content()) ? TranslateTmx(source) : ParseJson(source));
  JsonFields fields(source);
  const std::string found = fields.String(root, "type", type);
  MAPS_RETURN_IF_ERROR(fields.status());
  if (found == type) return root;
  return source.Refuse(fmt::format("this is a {}, not a Tiled {}", Quoted(found), type));
}

absl::Status RefuseAt(const Source& source, const Json& node, std::string_view cause) {
  const Json* offset = FindField(node, kByteOffsetKey);
  if (offset == nullptr || !offset->is_number_integer()) return source.Refuse(cause);
  return source.Refuse(LineAt(source.content(), offset->get<size_t>()), cause);
}

absl::StatusOr<ImportedMap> ReadTmx(const Source& source) {
  MAPS_ASSIGN_OR_RETURN(const Json root, ParseTiled(source, "map"));
  return ReadTiled(source, root);
}

}  // namespace wayline::maps
