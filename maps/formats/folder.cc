// Tells the maps in a folder from the files that accompany them.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "maps/formats/files.h"
#include "maps/formats/read.h"
#include "maps/formats/text.h"

namespace wayline::maps {
namespace {

namespace fs = std::filesystem;

bool HasExtension(const fs::path& path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::find(extensions, Lowercase(path.extension().string())) != extensions.end();
}

bool IsCompanionByName(const fs::path& path) {
  const std::string name = Lowercase(path.filename().string());
  const std::string stem = Lowercase(path.stem().string());
  const std::set<std::string_view> notes = {"readme",  "license", "licence",
                                            "copying", "credits", "cmakelists"};
  return name.starts_with('.') || name.ends_with('~') || name == "thumbs.db" ||
         notes.contains(stem) ||
         HasExtension(path, {".scen", ".tsx", ".tsj", ".tx", ".tj", ".ldtkl", ".world", ".md",
                             ".bak", ".mtl", ".tiled-project", ".tiled-session"});
}

// Whether `text` names the file as a whole quoted string or path, or as a YAML value.
bool Mentions(std::string_view text, const std::string& file) {
  constexpr std::string_view kBefore = "\"'/ \t";
  constexpr std::string_view kAfter = "\"' \t\r\n";
  for (size_t at = text.find(file, 1); at != std::string_view::npos; at = text.find(file, at + 1)) {
    const std::string_view after = text.substr(at + file.size(), 1);
    if (kBefore.find(text[at - 1]) != std::string_view::npos &&
        kAfter.find(after) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

// Images of ROS maps and of tilesets, glTF buffers, and tilesets or templates that are saved as
// .json or .xml.
std::set<fs::path> FindReferredFiles(const std::vector<fs::path>& files) {
  std::set<fs::path> referred;
  for (const fs::path& file : files) {
    if (!HasExtension(file, {".yaml", ".yml", ".tmx", ".tmj", ".tsx", ".tsj", ".json", ".xml",
                             ".ldtk", ".gltf"})) {
      continue;
    }
    const absl::StatusOr<std::string> bytes = ReadWholeFile(file);
    if (!bytes.ok()) continue;  // Whoever imports it will report why.
    std::string storage;
    const std::string_view text = DecodeText(*bytes, storage).value_or("");
    for (const fs::path& other : files) {
      if (other != file &&
          HasExtension(other,
                       {".png", ".pgm", ".ppm", ".pbm", ".pnm", ".jpg", ".json", ".xml", ".bin"}) &&
          Mentions(text, other.filename().string())) {
        referred.insert(other);
      }
    }
  }
  return referred;
}

std::string ToMapName(std::string text) {
  std::ranges::replace_if(
      text, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-'; }, '_');
  return text.substr(0, 120);  // Leaves room for a number within the limit of 128.
}

}  // namespace

absl::StatusOr<std::vector<MapFile>> ListMapFiles(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (std::error_code unreadable; entry->is_regular_file(unreadable)) files.push_back(*entry);
  }
  if (error) {
    return absl::NotFoundError(
        fmt::format("{}: cannot list it: {}", folder.string(), error.message()));
  }
  std::ranges::sort(files);
  const std::set<fs::path> referred = FindReferredFiles(files);
  std::vector<MapFile> maps;
  std::set<std::string> taken;
  for (const fs::path& file : files) {
    if (IsCompanionByName(file) || referred.contains(file)) continue;
    std::string name = ToMapName(file.stem().string());
    const std::string whole = ToMapName(file.filename().string());
    for (int copy = 1; !taken.insert(name).second; ++copy) {
      name = copy == 1 ? whole : fmt::format("{}-{}", whole, copy);
    }
    maps.push_back({name, file});
  }
  std::ranges::sort(maps, {}, &MapFile::name);
  return maps;
}

}  // namespace wayline::maps
