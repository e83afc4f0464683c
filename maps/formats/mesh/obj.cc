// Wavefront OBJ, through tinyobjloader.
#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <sstream>

#include "maps/formats/mesh/mesh_readers.h"
#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

bool IsObjDecoration(std::string_view keyword) {
  return keyword.empty() || keyword.starts_with('#') ||
         IsOneOf(keyword,
                 {"vn", "vt", "vp", "o", "g", "s", "mtllib", "usemtl", "usemap", "maplib"});
}

std::string ObjVertexFault(std::string_view words) {
  std::array<double, 3> numbers{};
  for (double& number : numbers) {
    const std::string_view word = TakeWord(words);
    const std::optional<double> parsed = ParseNumber(word);
    if (!parsed)
      return word.empty() ? "a vertex needs three numbers" : Quoted(word) + " is not a number";
    number = *parsed;
  }
  return MessageOf(ValidatePosition({numbers[0], numbers[1], numbers[2]}));
}

// The library reads a bad number as 0 and skips what it does not know, so each line is checked
// first. Gives the text that the library is to read.
absl::StatusOr<std::string> CheckedObj(const Source& source, Model& model) {
  std::string checked;
  std::int64_t vertices = 0;
  size_t corners = 0;
  std::pair<std::int64_t, int> highest;  // A face may come before its vertices. With its line.
  LineReader lines(source.content());
  while (const std::optional<std::string_view> line = lines.Next()) {
    std::string_view words = *line;
    const std::string_view keyword = TakeWord(words);
    if (keyword != "usemtl") words = words.substr(0, words.find('#'));
    if (keyword == "v" || keyword == "f" || keyword == "usemtl") {
      checked += fmt::format("{} {}\n", keyword, Trim(words));
    }
    if (keyword == "v") {
      const std::string fault = ObjVertexFault(words);
      if (!fault.empty()) return source.Refuse(lines.number(), fault);
      ++vertices;
    } else if (keyword == "f") {
      for (std::string_view word; !(word = TakeWord(words)).empty(); ++corners) {
        const std::int64_t vertex = ParseInteger(word.substr(0, word.find('/'))).value_or(0);
        if (vertex == 0 || vertex < -vertices || std::ranges::count(word, '/') > 2) {
          return source.Refuse(lines.number(),
                               Quoted(word) + " names no vertex; they count from 1");
        }
        highest = std::max(highest, {vertex, lines.number()});
      }
    } else if (keyword == "l" || keyword == "p") {
      ++model.lines_and_points;
    } else if (!IsObjDecoration(keyword)) {
      return source.Refuse(lines.number(), Quoted(keyword) + " is not read; export polygons only");
    }
    if (corners + vertices > kMaxModelCorners) {
      return source.Refuse(
          fmt::format("past the limit of {} vertices and corners", kMaxModelCorners));
    }
  }
  if (highest.first > vertices) {
    return source.Refuse(highest.second, fmt::format("this face uses vertex {}, but there are {}",
                                                     highest.first, vertices));
  }
  return checked;
}

struct ObjListener {
  Model model;
  std::map<std::string, int> material_ids;
  int material = -1;

  static void Vertex(void* self, double x, double y, double z, double /*weight*/) {
    static_cast<ObjListener*>(self)->model.vertices.push_back({x, y, z});
  }

  static void Face(void* self, tinyobj::index_t* corners, int size) {
    auto& [model, ids, material] = *static_cast<ObjListener*>(self);
    model.faces.push_back({static_cast<std::uint32_t>(model.corners.size()),
                           static_cast<std::uint32_t>(size), material});
    for (const tinyobj::index_t corner : std::span(corners, size)) {
      const int number = corner.vertex_index;
      model.corners.push_back(number > 0 ? number - 1 : std::ssize(model.vertices) + number);
    }
  }

  static void Material(void* self, const char* name, int /*id*/) {
    auto& [model, ids, material] = *static_cast<ObjListener*>(self);
    const auto [entry, added] = ids.emplace(name, model.materials.size());
    if (added) model.materials.emplace_back(name);
    material = entry->first.empty() ? -1 : entry->second;
  }
};

}  // namespace

bool LooksLikeObj(std::string_view text) {
  LineReader lines(text);
  while (const std::optional<std::string_view> line = lines.Next()) {
    std::string_view words = *line;
    const std::string_view keyword = TakeWord(words);
    if (keyword == "v") return ParseNumber(TakeWord(words)).has_value();
    if (!IsObjDecoration(keyword)) return false;
  }
  return false;
}

absl::StatusOr<Model> ReadObj(const Source& source) {
  ObjListener listener;
  MAPS_ASSIGN_OR_RETURN(std::string checked, CheckedObj(source, listener.model));
  tinyobj::callback_t callbacks;
  callbacks.vertex_cb = ObjListener::Vertex;
  callbacks.index_cb = ObjListener::Face;
  callbacks.usemtl_cb = ObjListener::Material;
  std::istringstream stream(std::move(checked));
  std::string error;
  if (!tinyobj::LoadObjWithCallback(stream, callbacks, &listener, nullptr, nullptr, &error)) {
    return source.Refuse("not valid OBJ: " + Quoted(error));
  }
  const Model& model = listener.model;
  if (!model.corners.empty() && std::ranges::max(model.corners) >= model.vertices.size()) {
    return source.Refuse("a face uses a vertex that is not there");
  }
  return std::move(listener.model);
}

}  // namespace wayline::maps
