#include "viewer/tools/controls.h"

#include <algorithm>
#include <cfloat>

#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

void ResultCells(const v1::Result* result) {
  ImGui::TableNextColumn();
  if (result == nullptr) return;
  if (result->path().outcome() == v1::OUTCOME_FOUND) {
    RightAligned(FormatCost(result->path().cost()));
  } else {
    const bool partial = result->path().outcome() == v1::OUTCOME_PARTIAL;
    RightAligned(result->has_error() ? "error" : partial ? "partial" : "no path", kWarningColor);
    Tooltip(ExplainOutcome(*result));
  }
  if (result->has_error()) return;
  ImGui::TableNextColumn();
  const std::uint64_t nodes = result->path().expanded();
  RightAligned(nodes < 100'000 ? FormatCount(nodes) : FormatShort(nodes));
  ImGui::TableNextColumn();
  RightAligned(FormatDuration(result->compute_ns()));
}

}  // namespace

void TraceControls(TracePlayer& trace) {
  ImGui::BeginDisabled(trace.size() == 0);
  if (AccentButton(trace.playing() ? "Pause###play" : "Play###play", true, Scaled(58)) ||
      Shortcut(' ')) {
    trace.TogglePlay();
  }
  ImGui::PushButtonRepeat(true);
  for (const int step : {-1, 1}) {
    ImGui::SameLine(0, Scaled(2));
    if (ImGui::ArrowButton(step < 0 ? "back" : "on", step < 0 ? ImGuiDir_Left : ImGuiDir_Right) ||
        Shortcut(step < 0 ? kLeftKey : kRightKey, /*repeat=*/true)) {
      trace.Seek(trace.position() + step);
    }
  }
  ImGui::PopButtonRepeat();
  ImGui::SameLine(0, Scaled(2));
  ImGui::SetNextItemWidth(-Scaled(54));
  int position = trace.position();
  const std::string text = FormatCount(position) + " of " + FormatCount(trace.size());
  if (ImGui::SliderInt("##scrub", &position, 0, trace.size(), text.c_str(),
                       ImGuiSliderFlags_NoInput)) {
    trace.Seek(position);
  }
  ImGui::SameLine(0, Scaled(2));
  ImGui::SetNextItemWidth(-FLT_MIN);
  ImGui::DragFloat("##speed", &trace.speed, 0.02F, 0.1F, 10, "%.1f×", ImGuiSliderFlags_AlwaysClamp);
  Tooltip("Speed: drag to change it.");
  ImGui::EndDisabled();
  if (trace.truncated()) Paragraph("The search went on after the last event recorded.");
}

void CostSlider(const char* id, double& cost, double most, const char* at_zero) {
  constexpr double kLeast = 0;
  // The text keeps a number in it, which is what lets one be typed.
  const std::string format = cost == 0 ? std::string("%.1f: ") + at_zero : "%.1f";
  ImGui::SliderScalar(id, ImGuiDataType_Double, &cost, &kLeast, &most, format.c_str(),
                      ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
}

bool AlgorithmCombo(const char* id, const Connection& connection, std::string& algorithm,
                    const char* any, const char* extra) {
  const char* shown = algorithm.empty() && any != nullptr ? any : algorithm.c_str();
  if (!ImGui::BeginCombo(id, shown, ImGuiComboFlags_HeightLargest)) return false;
  bool picked = any != nullptr && ImGui::Selectable(any, algorithm.empty());
  if (picked) algorithm.clear();
  for (const v1::Algorithm& choice : connection.algorithms()) {
    if (ImGui::Selectable(choice.name().c_str(), choice.name() == algorithm)) {
      algorithm = choice.name();
      picked = true;
    }
    Tooltip(choice.summary());
  }
  if (extra != nullptr && ImGui::Selectable(extra, algorithm == extra)) {
    algorithm = extra;
    picked = true;
  }
  ImGui::EndCombo();
  return picked;
}

void ComparisonTable(QueryModel& query) {
  QueryForm& form = query.form;
  const int count = static_cast<int>(form.contenders.size());
  if (!ImGui::BeginTable("comparison", count > 1 ? 5 : 4,
                         ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
    return;
  }
  ImGui::TableSetupColumn("Algorithm");
  ImGui::TableSetupColumn("Cost", ImGuiTableColumnFlags_WidthFixed, Scaled(55));
  ImGui::TableSetupColumn("Nodes", ImGuiTableColumnFlags_WidthFixed, Scaled(46));
  ImGui::TableSetupColumn("Time", ImGuiTableColumnFlags_WidthFixed, Scaled(54));
  if (count > 1) ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, Scaled(15));
  HeaderRow(1);
  int removed = -1;
  for (int row = 0; row < count; ++row) {
    ImGui::PushID(row);
    ImGui::TableNextRow();
    ImGui::TableNextColumn();
    if (BeginChoice(row, count > 1 && row == form.selected)) form.selected = row;
    Swatch(kSeriesColors[row]);
    Text(form.contenders[row].algorithm);
    ResultCells(query.ResultOf(row));
    if (count > 1) {
      ImGui::TableSetColumnIndex(4);
      ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
      if (Button("×", true, Scaled(15))) removed = row;
      ImGui::PopStyleVar();
      Tooltip("Remove from the comparison.");
    }
    ImGui::PopID();
  }
  ImGui::EndTable();
  if (removed >= 0) {
    form.contenders.erase(form.contenders.begin() + removed);
    form.selected = std::min(form.selected - (removed < form.selected ? 1 : 0), count - 2);
  }
}

void WhyNoPath(const v1::Result& result, const Explainer& explainer) {
  const Explanation* explanation = explainer.explanation();
  // With no cause there is a path by now, and the old reason still needs saying.
  if (explanation == nullptr || explanation->answer.cause() == v1::CAUSE_UNSPECIFIED) {
    Warning(ExplainOutcome(result));
  }
  if (explanation != nullptr) Warning(explanation->answer.summary());
  Warning(explainer.status());
}

void WhyNoPath(const QueryModel& query) {
  if (const v1::Result* result = query.ResultOf(query.form.selected)) {
    WhyNoPath(*result, query.explainer());
  }
}

void ScratchNote(const Editor& editor) {
  if (!editor.has_scratch()) return;
  Paragraph("On your scratch fork. Discard it under Edit to go back to the live map.", kSky);
}

}  // namespace wayline::viewer
