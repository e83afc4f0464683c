// Watch: other clients' queries as they are answered; pick one, and replay its search.

#include <fmt/chrono.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <set>

#include "viewer/tools/controls.h"
#include "viewer/tools/overlays.h"
#include "viewer/tools/record_overlay.h"
#include "viewer/tools/tool.h"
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
               : "Click a unit or a row: inspect it · Space: pause";
  }

  void DrawPanel() override {
    if (const v1::QueryRecord* record = watch().picked()) return DrawPicked(*record);
    DrawFilter();
    DrawPlots();
    DrawList();
  }

  void DrawOnMap(Canvas& canvas) override {
    const v1::QueryRecord* picked = watch().picked();
    if (picked == nullptr) return DrawTraffic(canvas);
    if (!IsOnThisMap(*picked)) return;
    if (std::exchange(frame_picked_, false)) canvas.Frame(BoundsOf(*picked, canvas.map()));
    DrawTrace(canvas, watch().trace());
    DrawRecordInFull(canvas, *picked);
    if (const v1::Result* again = watch().replayed();
        again != nullptr && watch().trace().at_end()) {
      DrawBarePath(canvas, PathShape::Of(canvas.grid(), again->path(), UnitSizeOf(*picked)), kInk,
                   2);
      canvas.Key(Glyph::kLine, kInk, "replayed");
    }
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

  void DrawPlots() {
    std::array<Series, 1> rate = {Series{"", kSky}};
    std::array<Series, 2> latency = {Series{"p50", kSky}, Series{"p99", kOrange}};
    for (const TrafficLog::Second& second : watch().log().seconds()) {
      rate[0].values.push_back(second.queries_per_second);
      latency[0].values.push_back(second.median_us * 1000);
      latency[1].values.push_back(second.p99_us * 1000);
    }
    ImGui::Spacing();
    TimePlot("Paths a second", rate, TrafficLog::kMaxSeconds, FormatShort);
    TimePlot("Server latency", latency, TrafficLog::kMaxSeconds, FormatDuration);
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
    if (!ImGui::BeginTable("queries", 4, kFlags,
                           {0, std::max(ImGui::GetContentRegionAvail().y, Scaled(140))})) {
      return;
    }
    ImGui::TableSetupScrollFreeze(0, 1);
    ImGui::TableSetupColumn("Seeker");
    ImGui::TableSetupColumn("Method");
    ImGui::TableSetupColumn("Outcome");
    ImGui::TableSetupColumn("Time", ImGuiTableColumnFlags_WidthFixed, Scaled(54));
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
    Text(DescribeOutcome(result), OutcomeColor(result) == kBlue ? kTextColor : kWarningColor);
    ImGui::TableNextColumn();
    RightAligned(FormatDuration(result.queue_ns() + result.compute_ns()));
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
    Warning(ExplainOutcome(record.result()));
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

  // The newest queries, older ones fainter. A seeker shows only its latest.
  void DrawTraffic(Canvas& canvas) {
    constexpr std::size_t kMaxShown = 40;
    constexpr std::size_t kMaxTags = 12;
    constexpr double kFadeSeconds = 3;
    std::vector<const TrafficLog::Entry*> shown;
    std::set<std::string_view> seekers;
    for (const TrafficLog::Entry& entry : watch().log().entries()) {
      if (shown.size() == kMaxShown) break;
      const std::string_view seeker = SeekerOf(*entry.record);
      if (IsOnThisMap(*entry.record) && (seeker.empty() || seekers.insert(seeker).second)) {
        shown.push_back(&entry);
      }
    }
    if (!watch().paused) shown_at_ = session().connection().now();
    const TrafficLog::Entry* under_mouse = nullptr;
    std::reverse(shown.begin(), shown.end());  // The newest goes on top.
    for (const TrafficLog::Entry* entry : shown) {
      const v1::QueryRecord& record = *entry->record;
      const double age = shown_at_ - entry->received_at;
      DrawRecordBriefly(canvas, record, std::clamp(2 - age / kFadeSeconds, 0.3, 1.0));
      const std::optional<Point> unit = UnitOf(record, canvas.grid());
      if (!unit) continue;
      if (canvas.IsMouseNear(*unit)) under_mouse = entry;
      if (seekers.size() <= kMaxTags && !SeekerOf(record).empty()) {
        canvas.Tag(*unit, std::string(SeekerOf(record)));
      }
    }
    canvas.Key(Glyph::kDisc, kBlue, "found");
    canvas.Key(Glyph::kDiamond, kOrange, "partial");
    canvas.Key(Glyph::kCross, kVermilion, "no path or error");
    if (under_mouse == nullptr) return;
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    canvas.readout = DescribeMethod(*under_mouse->record) + ": " +
                     DescribeOutcome(under_mouse->record->result());
    if (canvas.pressed()) watch().Pick(under_mouse->record);
  }

  bool frame_picked_ = false;
  double shown_at_ = 0;  // Stands still while paused.
};

}  // namespace

std::unique_ptr<Tool> MakeWatchTool(Session& session) {
  return std::make_unique<WatchTool>(session);
}

}  // namespace wayline::viewer
