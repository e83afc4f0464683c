#include "maps/formats/tiled/project.h"

#include <fmt/format.h>

#include <filesystem>
#include <vector>

#include "maps/formats/status_macros.h"
#include "maps/formats/text.h"
#include "maps/formats/unique_names.h"

namespace wayline::maps {
namespace {

// The project files of the first folder, from `folder` upward, that has any.
std::set<std::filesystem::path> NearestProjects(std::filesystem::path folder) {
  std::set<std::filesystem::path> projects;
  for (;; folder = folder.parent_path()) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      if (entry->path().extension() == ".tiled-project") projects.insert(entry->path());
    }
    if (!projects.empty() || folder == folder.parent_path()) return projects;
  }
}

}  // namespace

ClassDefaults::ClassDefaults(const Source& source) : source_(source) {
  if (!source.options().project.empty()) status_ = Load();
}

absl::Status ClassDefaults::Load() {
  loaded_ = true;
  file_ = source_.options().project;
  if (source_.folder() && file_.empty()) {
    const std::set<std::filesystem::path> projects = NearestProjects(*source_.folder());
    if (projects.size() == 1) file_ = *projects.begin();
  } else if (std::error_code error; source_.folder()) {
    file_ = std::filesystem::absolute(file_, error);
  }
  if (file_.empty()) return absl::OkStatus();
  MAPS_ASSIGN_OR_RETURN(Source file, source_.OpenCompanion("project", file_));
  MAPS_RETURN_IF_ERROR(file.DecodeAsText());
  MAPS_ASSIGN_OR_RETURN(const Json project, ParseJson(file));
  JsonFields fields(file);
  for (const Json& type : fields.Array(project, "propertyTypes")) {
    if (fields.String(type, "type", "") != "class") continue;
    Traits& defaults = classes_[ToLabel(fields.String(type, "name"))];
    defaults = ReadProperties(fields, FindField(type, "members"));
    if (defaults.cost == 0) defaults.cost.reset();  // What Tiled gives a number that is not set.
  }
  return fields.status();
}

const Traits* ClassDefaults::Find(const std::string& name) {
  if (name.empty()) return nullptr;
  if (!loaded_) status_ = Load();
  const auto found = classes_.find(name);
  if (found == classes_.end()) {
    missing_.insert(name);
    return nullptr;
  }
  used_ = true;
  return &found->second;
}

Traits ClassDefaults::Complete(const Traits& traits) {
  const Traits* defaults = Find(traits.class_name);
  Traits complete = defaults != nullptr ? traits.Over(*defaults) : traits;
  for (const std::string& name : complete.member_classes) {
    const Traits* members = Find(name);
    if (members != nullptr && !complete.collides) complete.collides = members->collides;
  }
  return complete;
}

std::string ClassDefaults::Describe() const {
  std::vector<std::string> parts;
  if (used_) {
    parts.push_back("classes take their defaults from " +
                    Quoted(std::filesystem::path(file_).filename().string()));
  }
  if (!missing_.empty()) {
    parts.push_back(
        fmt::format("no defaults were found for the {} {} (--project names Tiled's project file)",
                    missing_.size() == 1 ? "class" : "classes",
                    QuotedList({missing_.begin(), missing_.end()})));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace wayline::maps
