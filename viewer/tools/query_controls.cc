#include "viewer/tools/query_controls.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cstdlib>
#include <set>
#include <utility>

#include "viewer/tools/controls.h"
#include "viewer/ui/widgets.h"
#include "wayline/hexes.h"

namespace wayline::viewer {
namespace {

constexpr ImGuiSliderFlags kWideRange = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic;

void CellInput(const char* id, Cell& cell, int floors) {
  std::array<int, 3> xy = {cell.x, cell.y, cell.floor};
  // Far enough off any map to ask what the server says to that.
  constexpr int kFar = 1 << 20;
  if (ImGui::InputScalarN(id, ImGuiDataType_S32, xy.data(),
                          floors > 1 || cell.floor != 0 ? 3 : 2)) {
    cell = {std::clamp(xy[0], -kFar, kFar), std::clamp(xy[1], -kFar, kFar),
            std::clamp(xy[2], 0, floors - 1)};
  }
}

// Returns whether `value` changed.
bool ParameterControl(const v1::Parameter& parameter, std::string& value) {
  if (parameter.type() == v1::PARAMETER_TYPE_CHOICE) {
    if (!ImGui::BeginCombo("##value", value.empty() ? "default" : value.c_str())) return false;
    const std::string before = value;
    if (parameter.default_value().empty() && ImGui::Selectable("default", value.empty()))
      value = "";
    for (const std::string& choice : parameter.choices()) {
      if (ImGui::Selectable(choice.c_str(), choice == before)) value = choice;
    }
    ImGui::EndCombo();
    return value != before;
  }
  const bool whole = parameter.type() == v1::PARAMETER_TYPE_INTEGER;
  const double least = parameter.min();
  const double most = std::min(parameter.max(), 1e15);
  double number = std::strtod(value.c_str(), nullptr);
  if (!ImGui::SliderScalar("##value", ImGuiDataType_Double, &number, &least, &most,
                           whole ? "%.0f" : "%.3f",
                           most - least > 20 ? kWideRange : ImGuiSliderFlags_AlwaysClamp)) {
    return false;
  }
  number = std::clamp(number, least, most);
  value = whole ? fmt::format("{:.0f}", number) : fmt::format("{}", number);
  return true;
}

void TerrainControl(QueryForm& form, const v1::Terrain& terrain) {
  const double usual = terrain.blocked() ? QueryForm::kBlocked : terrain.cost();
  const auto overridden = form.costs.find(terrain.symbol());
  double cost = overridden != form.costs.end() ? overridden->second : usual;
  Label(TerrainName(terrain));
  bool open = cost != QueryForm::kBlocked;
  if (ImGui::Checkbox("##open", &open)) {
    cost = !open ? QueryForm::kBlocked : terrain.blocked() ? 1 : usual;
  }
  Tooltip("Whether this unit can enter it.");
  ImGui::SameLine();
  if (open) {
    constexpr double kLeast = 0.01;
    constexpr double kMost = 10'000;
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::SliderScalar("##cost", ImGuiDataType_Double, &cost, &kLeast, &kMost, "cost %.2f",
                        kWideRange);
  } else {
    Text("blocked", kMutedColor);
  }
  if (cost == usual) {
    form.costs.erase(terrain.symbol());
  } else {
    form.costs[terrain.symbol()] = cost;
  }
}

void MemberCheckbox(const std::string& label, const std::string& member,
                    std::set<std::string>& set) {
  ImGui::PushID(&set);
  ImGui::PushID(member.c_str());
  bool ticked = set.contains(member);
  if (ImGui::Checkbox("##member", &ticked) && set.erase(member) == 0) set.insert(member);
  ImGui::SameLine();
  Text(label);
  ImGui::PopID();
  ImGui::PopID();
}

void LinkKindControls(QueryForm& form, const MapCopy& map) {
  constexpr std::size_t kMaxListedKinds = 32;
  std::set<std::string> kinds = form.without_link_kinds;
  const auto add_kinds_of = [&](const auto& links) {
    for (const auto& [name, link] : links) {
      if (!link.kind().empty() && kinds.size() < kMaxListedKinds) kinds.insert(link.kind());
    }
  };
  add_kinds_of(map.data().links);
  if (map.mesh() != nullptr) add_kinds_of(map.mesh()->links);
  for (const std::string& kind : kinds) {
    Label(kind == *kinds.begin() ? "Without links" : "",
          "The unit takes no link of a ticked kind.");
    MemberCheckbox(kind, kind, form.without_link_kinds);
  }
}

void CellControls(QueryForm& form, bool hex) {
  if (!hex) {
    static constexpr std::array kRules = {"none", "strict", "one-side", "always"};
    Label("Diagonals", "Strict needs both cells beside the step open, and one-side needs one.");
    int rule = form.diagonal - v1::DIAGONAL_NONE;
    if (Segments(kRules, rule)) form.diagonal = static_cast<v1::Diagonal>(rule + v1::DIAGONAL_NONE);
  }
  Label("Size", hex ? "The unit covers the hexes fewer than this many steps away."
                    : "The unit covers this many cells a side.");
  ImGui::SliderInt("##size", &form.unit_size, 1, 16, "%d", ImGuiSliderFlags_AlwaysClamp);
}

}  // namespace

void EndpointControls(QueryForm& form, int floors) {
  constexpr int kMaxListedGoals = 4;
  if (form.start) {
    Label("Start");
    CellInput("##start", *form.start, floors);
  }
  const int goals = static_cast<int>(form.goals.size());
  for (int i = 0; i < std::min(goals, kMaxListedGoals); ++i) {
    ImGui::PushID(i);
    Label(goals == 1 ? "Goal" : fmt::format("Goal {}", i + 1));
    CellInput("##goal", form.goals[i], floors);
    ImGui::PopID();
  }
  if (goals > kMaxListedGoals) Paragraph(fmt::format("and {} more", goals - kMaxListedGoals));
  if (!form.complete()) {
    Paragraph(
        form.start ? "Now click the map to place the goal." : "Click the map to place the start.",
        kSky);
    return;
  }
  Label("");
  if (Button("Reverse", goals == 1)) std::swap(*form.start, form.goals.front());
  ImGui::SameLine();
  if (Button("Clear")) {
    form.start.reset();
    form.goals.clear();
  }
}

void ParameterControls(const v1::Algorithm& algorithm, Contender& contender) {
  for (const v1::Parameter& parameter : algorithm.parameters()) {
    const auto set = contender.params.find(parameter.name());
    std::string value = set != contender.params.end() ? set->second : parameter.default_value();
    ImGui::PushID(parameter.name().c_str());
    Label(parameter.name(), parameter.description());
    if (ParameterControl(parameter, value)) {
      contender.params[parameter.name()] = value;
      if (value == parameter.default_value()) contender.params.erase(parameter.name());
    }
    ImGui::PopID();
  }
  if (!contender.params.empty()) {
    Label("");
    if (Button("Restore defaults")) contender.params.clear();
  }
}

void ProfileControls(QueryForm& form, const MapCopy& map) {
  const v1::Layout& layout = map.info().layout();
  if (!IsMesh(layout)) CellControls(form, IsHex(layout.topology()));
  for (int id = 0; id < layout.legend_size(); ++id) {
    ImGui::PushID(id);
    TerrainControl(form, layout.legend(id));
    ImGui::PopID();
  }
  LinkKindControls(form, map);
}

void OptionControls(QueryForm& form, const v1::Algorithm* algorithm) {
  const auto note_unless_supported = [&](const std::string& option) {
    if (algorithm != nullptr &&
        std::count(algorithm->supports().begin(), algorithm->supports().end(), option) == 0) {
      Paragraph(fmt::format("{} does not support {}.", algorithm->name(), option));
    }
  };
  Label("Range", "The unit arrives within this many cells of a goal.");
  ImGui::SliderFloat("##range", &form.range, 0, 100, "%.1f", ImGuiSliderFlags_AlwaysClamp);
  if (form.range > 0) {
    Label("");
    ImGui::Checkbox("Only in sight of it", &form.require_sight);
  }
  note_unless_supported("range");
  Label("Node budget", "The search stops after expanding this many nodes.");
  ImGui::SliderInt("##budget", &form.max_expansions, 0, 10'000'000,
                   form.max_expansions == 0 ? "no limit" : "%d", kWideRange);
  Label("Seed", "For algorithms that draw random numbers.");
  if (ImGui::InputInt("##seed", &form.seed)) form.seed = std::max(form.seed, 0);
  ImGui::Checkbox("Partial path if no goal can be reached", &form.partial);
  note_unless_supported("partial");
  ImGui::Checkbox("Smooth into any-angle legs", &form.smooth);
}

void InterceptControls(QueryForm& form) {
  Label("Intercept",
        "A target walks from the first goal through the others. The unit meets it as soon as it "
        "can.");
  ImGui::Checkbox("##intercept", &form.intercept);
  if (!form.intercept) return;
  constexpr double kSlowest = 0.05;
  constexpr double kFastest = 10;
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::SliderScalar("##speed", ImGuiDataType_Double, &form.target_speed, &kSlowest, &kFastest,
                      "the target is %.2f× as fast", kWideRange);
  if (form.goals.size() == 1) Paragraph("Shift-click where the target is going.", kSky);
}

void AddedCostControls(QueryForm& form, const v1::Layout& layout) {
  constexpr double kMost = 10'000;
  Label("Wall cost", "Added to each position near a wall.");
  CostSlider("##wall", form.wall_cost, kMost, "none");
  if (form.wall_cost > 0) {
    Label("");
    ImGui::SliderFloat("##near", &form.wall_distance, 1, 16, "within %.1f cells",
                       ImGuiSliderFlags_AlwaysClamp);
  }
  Label("Turn cost", "Added to each step that changes direction.");
  CostSlider("##turn", form.turn_cost, kMost, "none");
  Label("Max cost", "A dearer path is no path.");
  CostSlider("##max", form.max_cost, 1e6, "no limit");
  Label("Large units");
  ImGui::Checkbox("pay for the dearest cell", &form.pay_dearest);
  bool first = true;
  for (const v1::Terrain& terrain : layout.legend()) {
    const auto cost = form.costs.find(terrain.symbol());
    if (cost != form.costs.end() ? cost->second != QueryForm::kBlocked : !terrain.blocked())
      continue;
    Label(std::exchange(first, false) ? "See through" : "",
          "For a range that must be in sight, under Options.");
    MemberCheckbox(TerrainName(terrain), terrain.symbol(), form.see_through);
  }
}

void SeekerControls(QueryForm& form) {
  Label(
      "As seeker",
      "Ask with a copy of what the server remembers for it, such as the goals that lead goes by.");
  NameInput("##seeker", "none", form.seeker);
  Label("Colony", "aco smells this colony's pheromone, and lays none.");
  NameInput("##colony", "none", form.colony);
}

}  // namespace wayline::viewer
