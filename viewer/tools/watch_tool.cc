// Watch: other clients' queries as they are answered; pick one, and replay its search.

#include <fmt/chrono.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <optional>

#include "viewer/tools/controls.h"
#include "viewer/tools/obstacle_overlay.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/record_overlay.h"
#include "viewer/tools/tool.h"
#include "viewer/tools/unit_overlay.h"
#include "viewer/ui/plot.h"
#include "viewer/ui/widgets.h"

namespace wayline::viewer {
namespace {

std::string ClockTime(std::int64_t unix_us) {
  const std::time_t seconds = unix_us / 1'000'000;
  std::tm local{};
  localtime_r(&seconds, &local);
  return fmt::format("{:%H:%M:%S}.{:03}", local, unix_us / 1000 % 1000);
}

std::string_view SeekerOf(const v1::QueryRecord& record) {
  return record.request().queries_size() > 0
             ? std::string_view{record.request().queries(0).seeker()}
             : std::string_view();
}

class WatchTool : public Tool {
 public:
  using Tool::Tool;

  Interests interests() const override { return {.traffic = true}; }
  void Update() override { watch().trace().Advance(ImGui::GetIO().DeltaTime); }
  bool animating() const override { return watch().trace().playing(); }
  bool loading() const override { return watch().status().ok() && watch().log().seconds().empty(); }

  std::string Hints() const override {
    return watch().picked() != nullptr
               ? "R: replay · Space: play the search · Esc: back to the list"
               : "Click a unit or a row: inspect it · Space: pause · H: heat map";
  }

  void DrawPanel() override {
    if (const v1::QueryRecord* record = watch().picked()) return DrawPicked(*record);
    DrawFilter();
    DrawHeatChoice();
    DrawPlots();
    DrawList();
  }

  void DrawOnMap(Canvas& canvas) override {
    const v1::QueryRecord* picked = watch().picked();
    if (picked == nullptr) return DrawTraffic(canvas);
    if (!IsOnThisMap(*picked)) return;
    const RecordShape shape = RecordShape::Of(*picked, canvas.map().info.layout());
    if (std::exchange(frame_picked_, false)) canvas.Frame(BoundsOf(*picked, shape, canvas.map()));
    DrawExplanation(canvas, watch().explainer(), session().obstacles());
    DrawTrace(canvas, watch().trace());
    DrawRecordInFull(canvas, *picked, shape);
    DrawReplayed(canvas, *picked);
  }

  void DrawOnMesh(MeshCanvas& canvas) override {
    const v1::QueryRecord* picked = watch().picked();
    if (picked == nullptr) return DrawTraffic(canvas);
    if (!IsOnThisMap(*picked)) return;
    DrawExplanation(canvas, watch().explainer());
    DrawRecordInFull(canvas, *picked, RecordShape::Of(*picked, canvas.mesh().info.layout()));
    DrawReplayed(canvas, *picked);
  }

 private:
  WatchModel& watch() const { return session().map().watch; }
  bool IsOnThisMap(const v1::QueryRecord& record) const {
    return record.request().map() == session().map().live.name();
  }

  void DrawFilter() {
    WatchFilter& filter = watch().filter;
    Label("Seeker");
    NameInput("##seeker", "any; type an id and press Enter", filter.seeker);
    Label("Algorithm");
    AlgorithmCombo("##algorithm", session().connection(), filter.algorithm, "any");
    static constexpr std::array kOutcomes = {"any", "found", "partial", "none", "error"};
    Label("Outcome");
    int outcome = static_cast<int>(filter.outcome);
    if (Segments(kOutcomes, outcome)) filter.outcome = static_cast<WatchFilter::Outcome>(outcome);
    Label("Include");
    ImGui::Checkbox("other maps", &filter.all_maps);
    ImGui::SameLine();
    ImGui::Checkbox("read-only", &filter.read_only);
    Tooltip("Viewers send read-only queries, this one too.");
  }

  void DrawHeatChoice() {
    static constexpr std::array kLayers = {"traffic", "failures", "off"};
    Label("Heat map (H)", "Where sampled units have passed, or have found no whole path.");
    if (Button("Reset")) watch().heat().Clear();
    ImGui::SameLine();
    ImGui::PushID("heat");
    Segments(kLayers, heat_layer_);
    ImGui::PopID();
    if (Shortcut('H')) heat_layer_ = (heat_layer_ + 1) % static_cast<int>(kLayers.size());
  }

  void PlotTimes(const char* title, TrafficLog::Times TrafficLog::Second::*which) {
    std::array<Series, 2> lines = {Series{"p50", kSky}, Series{"p99", kOrange}};
    for (const TrafficLog::Second& second : watch().log().seconds()) {
      lines[0].values.push_back((second.*which).median);
      lines[1].values.push_back((second.*which).p99);
    }
    TimePlot(title, lines, TrafficLog::kMaxSeconds, FormatDuration);
  }

  void DrawPlots() {
    std::array<Series, 1> rate = {Series{"", kSky}};
    for (const TrafficLog::Second& second : watch().log().seconds()) {
      rate[0].values.push_back(second.queries_per_second);
    }
    ImGui::Spacing();
    TimePlot("Queries a second", rate, TrafficLog::kMaxSeconds, FormatShort);
    PlotTimes("Queue time", &TrafficLog::Second::queue);
    PlotTimes("Compute time", &TrafficLog::Second::compute);
    ImGui::Spacing();
  }

  void DrawList() {
    const TrafficLog& log = watch().log();
    if (AccentButton(watch().paused ? "Resume###pause" : "Pause###pause", true, Scaled(72)) ||
        Shortcut(' ')) {
      watch().paused = !watch().paused;
    }
    ImGui::SameLine();
    Text(fmt::format("{} matched, {} not sampled", FormatShort(log.matched()),
                     FormatShort(log.dropped())),
         kMutedColor);
    Tooltip("The server sends a sample and counts the rest, so that watching never slows a game.");
    if (session().connection().connected()) Warning(watch().status());
    if (log.entries().empty()) {
      Paragraph("No queries yet. They appear here as the server answers other clients.");
      return;
    }
    constexpr ImGuiTableFlags kFlags =
        ImGuiTableFlags_RowBg | ImGuiTableFlags_ScrollY | ImGuiTableFlags_PadOuterX;
    if (!ImGui::BeginTable("queries", 5, kFlags,
                           {0, std::max(ImGui::GetContentRegionAvail().y, Scaled(140))})) {
      return;
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Seeker", ImGuiTableColumnFlags_WidthStretch, 3);
    ImGui::TableSetupColumn("Method", ImGuiTableColumnFlags_WidthStretch, 3);
    ImGui::TableSetupColumn("Outcome", ImGuiTableColumnFlags_WidthStretch, 4.5F);
    ImGui::TableSetupColumn("Queue", ImGuiTableColumnFlags_WidthFixed, Scaled(52));
    ImGui::TableSetupColumn("Compute", ImGuiTableColumnFlags_WidthFixed, Scaled(58));
    HeaderRow(3);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(log.entries().size()));
    while (clipper.Step()) {
      for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) DrawRow(row);
    }
    ImGui::EndTable();
  }

  void DrawRow(int row) {
    const auto& record = watch().log().entries()[row].record;
    const v1::Result& result = record->result();
    ImGui::TableNextColumn();
    BeginChoice(row, false);
    // On the press: by the release, the row may hold another query.
    if (ImGui::IsItemClicked()) {
      watch().Pick(record);
      frame_picked_ = true;
    }
    const std::string_view seeker = SeekerOf(*record);
    Text(seeker.empty() ? "-" : seeker.substr(0, seeker.find('\n')));
    Tooltip(seeker);
    ImGui::TableNextColumn();
    Text(DescribeMethod(*record));
    ImGui::TableNextColumn();
    Text(DescribeOutcome(result),
         OutcomeOf(result) == Unit::State::kMoving ? kTextColor : kWarningColor);
    ImGui::TableNextColumn();
    RightAligned(FormatDuration(result.queue_ns()));
    ImGui::TableNextColumn();
    RightAligned(FormatDuration(result.compute_ns()));
  }

  void DrawPicked(const v1::QueryRecord& record) {
    const bool back = Button("Back to the list") || Shortcut(kEscapeKey);
    const std::string seeker(SeekerOf(record));
    ImGui::SameLine();
    const bool follow = Button("Watch only this seeker", !seeker.empty());

    Heading("Request");
    std::vector<Fact> request = RequestFacts(record.request());
    request.push_back({"Client", record.peer()});
    request.push_back({"Answered at", ClockTime(record.answered_unix_us())});
    FactTable("request", request);
    Heading("Answer");
    FactTable("answer", ResultFacts(record.result()));
    WhyNoPath(record.result(), watch().explainer());
    if (!IsOnThisMap(record)) Paragraph("It was asked of another map, so it is not drawn.");
    DrawReplay(record);

    if (follow) watch().filter.seeker = seeker;
    if (back || follow) watch().Pick(nullptr);  // Last, as this may free the record.
  }

  void DrawReplay(const v1::QueryRecord& record) {
    Heading("Replay");
    const v1::Result* again = watch().replayed();
    if (const MapCopy* now = map(); now != nullptr && IsOnThisMap(record)) {
      Warning(MapChangeSince(record.result(), now->info().uid(), now->info().version()));
    } else if (again != nullptr) {
      Warning(MapChangeSince(record.result(), again->map_uid(), again->map_version()));
    }
    if (again == nullptr) {
      Paragraph("Asks again on the map as it is now, with a copy of the seeker's state.");
    } else {
      FactTable("replay", ResultFacts(*again));
      Warning(ExplainOutcome(*again));
      if (watch().trace().size() > 0) {
        TraceControls(watch().trace());
      } else if (again->has_path()) {
        Paragraph("No search was recorded for this answer.");
      }
    }
    if ((AccentButton(again == nullptr ? "Replay with a trace" : "Replay again",
                      again == nullptr) ||
         Shortcut('R')) &&
        !watch().replaying()) {
      watch().Replay();
    }
  }

  void DrawReplayed(Surface& surface, const v1::QueryRecord& record) {
    const v1::Result* again = watch().replayed();
    if (again == nullptr || !watch().trace().at_end()) return;
    const int size = UnitSize(record.request().profile().size_cells());
    DrawBarePath(surface, PathShape::Of(surface.grid(), again->path(), size), kInk, 2);
    surface.Key(Glyph::kLine, kInk, "replayed");
  }

  // Every unit, fainter as it ages, over the paths of the newest.
  void DrawTraffic(Surface& surface) {
    constexpr std::size_t kMaxTags = 12;
    constexpr double kFadeSeconds = 3;
    const bool heated = heat_layer_ <= TrafficHeat::kFailures;
    const std::size_t with_paths = heated ? 12 : 200;  // Many would hide the heat.
    if (heated) {
      DrawTrafficHeat(surface, watch().heat(), static_cast<TrafficHeat::Layer>(heat_layer_));
    }
    if (!watch().paused) shown_at_ = session().connection().now();
    const auto opacity_of = [&](const TrafficLog::Entry& entry) {
      return std::clamp(2 - (shown_at_ - entry.received_at) / kFadeSeconds, 0.4, 1.0);
    };
    const std::list<Sighting>& sightings = watch().sightings().all();
    std::size_t left = sightings.size();
    std::size_t named = 0;
    for (const auto& [entry, shape] : sightings) {
      named += SeekerOf(*entry.record).empty() ? 0 : 1;
      DrawUnitGoals(surface, shape.units);
      if (left-- > with_paths) continue;
      const Rgba color = WithAlpha(ColorOf(OutcomeOf(entry.record->result())), opacity_of(entry));
      for (const PathShape& line : shape.lines) DrawBarePath(surface, line, color, 2);
    }
    std::shared_ptr<const v1::QueryRecord> under_mouse;
    for (const auto& [entry, shape] : sightings) {
      const v1::QueryRecord& record = *entry.record;
      const Unit* unit =
          DrawUnits(surface, shape.units, {.opacity = opacity_of(entry), .headings = !shape.many});
      if (named <= kMaxTags && !SeekerOf(record).empty() && !shape.units.empty()) {
        surface.Tag(shape.units.front().at, std::string(SeekerOf(record)));
      }
      if (unit == nullptr) continue;
      under_mouse = entry.record;
      surface.readout = shape.many
                            ? DescribeUnit(*unit)
                            : DescribeMethod(record) + ": " + DescribeOutcome(record.result());
    }
    if (!under_mouse) return;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (surface.clicked()) watch().Pick(under_mouse);
  }

  int heat_layer_ = TrafficHeat::kTraffic;  // Past the last layer it is off.
  bool frame_picked_ = false;
  double shown_at_ = 0;  // Stands still while paused.
};

}  // namespace

std::unique_ptr<Tool> MakeWatchTool(Session& session) {
  return std::make_unique<WatchTool>(session);
}

}  // namespace wayline::viewer
