#include "client/bench/report.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <utility>

namespace wayline::bench {
namespace {

using cli::Json;
using studies::LineChart;

std::string Time(double microseconds) { return cli::FormatNanoseconds(1000 * microseconds); }

std::array<std::pair<const char*, const Histogram*>, 4> Times(const Measurement& run) {
  return {{{"latency", &run.latency},
           {"queue", &run.queue},
           {"compute", &run.compute},
           {"wire", &run.wire}}};
}

std::string PercentileRow(const char* name, const Histogram& times) {
  if (times.count() == 0) return "";
  return fmt::format("{:9}{:>10}{:>10}{:>10}{:>10}{:>10}\n", name, Time(times.PercentileUs(0.5)),
                     Time(times.PercentileUs(0.9)), Time(times.PercentileUs(0.99)),
                     Time(times.PercentileUs(0.999)), Time(times.MaxUs()));
}

Json& SetPercentiles(Json& row, const std::string& prefix, const Histogram& times) {
  return row.Set(prefix + "p50_us", times.PercentileUs(0.5))
      .Set(prefix + "p90_us", times.PercentileUs(0.9))
      .Set(prefix + "p99_us", times.PercentileUs(0.99))
      .Set(prefix + "p999_us", times.PercentileUs(0.999))
      .Set(prefix + "max_us", times.MaxUs());
}

double CallsPerSecond(const CallMeasurement& calls) {
  return static_cast<double>(calls.latency.count()) / calls.seconds;
}

// The calls that were made beside the batches, each with its noun.
std::vector<std::pair<std::string, const CallMeasurement*>> Calls(const Findings& findings) {
  std::vector<std::pair<std::string, const CallMeasurement*>> calls;
  if (findings.edits) calls.emplace_back("edit", &*findings.edits);
  if (findings.fields) calls.emplace_back("field", &*findings.fields);
  return calls;
}

std::string KindsText(const Measurement& run) {
  if (run.by_kind.size() < 2) return "";
  std::string text =
      fmt::format("\n{:19}{:>10}{:>10}{:>10}\n", "compute", "answered", "mean", "p99");
  for (const auto& [name, kind] : run.by_kind) {
    text += fmt::format("{:19}{:>10}{:>10}{:>10}\n", name, kind.compute.count(),
                        Time(kind.MeanComputeUs()), Time(kind.compute.PercentileUs(0.99)));
  }
  return text;
}

Json KindsJson(const Measurement& run) {
  Json kinds = Json::Object();
  for (const auto& [name, kind] : run.by_kind) {
    Json row = Json::Object();
    row.Set("answered", kind.compute.count()).Set("compute_mean_us", kind.MeanComputeUs());
    kinds.Set(name, SetPercentiles(row, "compute_", kind.compute));
  }
  return kinds;
}

std::string ServerCpuText(const Findings& findings) {
  const std::optional<ServerCpu>& cpu = findings.run.server_cpu;
  if (!cpu) return "The server did not say how much CPU it used.\n";
  std::string text = fmt::format("The server used {:.2f} cores, or {} of CPU for each query.\n",
                                 cpu->cores, Time(cpu->us_per_query));
  Seconds computing{};
  for (const auto& [name, kind] : findings.run.by_kind) computing += kind.total_compute;
  if (computing.count() < cpu->cores * findings.run.seconds / 4) {
    text += "Most of that was outside the queries: networking, edits or building an index.\n";
  }
  if (findings.cores_for > 0) {
    text += fmt::format("{} such queries a second would keep {:.2f} cores busy.\n",
                        findings.cores_for, cpu->CoresFor(findings.cores_for));
  }
  return text;
}

Json StepJson(const Ramp::Step& step) {
  return Json::Object()
      .Set("rate", step.run.rate)
      .Set("paths_per_second", step.run.PathsPerSecond())
      .Set("p99_us", step.run.latency.PercentileUs(0.99))
      .Set("errors", step.run.errors)
      .Set("held", step.held);
}

double Milliseconds(double microseconds) {
  return microseconds > 0 ? microseconds / 1000 : studies::kNoValue;
}

LineChart PercentileChart(const Findings& findings) {
  LineChart chart{.title = "The slowest query in N (100 is p99)",
                  .x = {.label = "N", .log = true},
                  .y = {.label = "Milliseconds", .log = true},
                  .reference_y = Milliseconds(findings.target_p99_us)};
  for (const auto& [name, times] : Times(findings.run)) {
    LineChart::Series& series = chart.series.emplace_back(LineChart::Series{.name = name});
    for (const double n : {2.0, 4.0, 10.0, 30.0, 100.0, 300.0, 1e3, 3e3, 1e4, 1e5}) {
      if (n > static_cast<double>(times->count())) break;
      series.points.push_back({n, Milliseconds(times->PercentileUs(1 - 1 / n))});
    }
  }
  return chart;
}

LineChart TimelineChart(const Findings& findings) {
  LineChart chart{.title = "Latency over time",
                  .x = {.label = "Seconds", .min = 0},
                  .y = {.label = "Milliseconds", .min = 0},
                  .series = {{.name = "p99"}, {.name = "p50"}},
                  .reference_y = Milliseconds(findings.target_p99_us)};
  for (const Window& window : findings.run.timeline) {
    chart.series[0].points.push_back({window.end_seconds, Milliseconds(window.p99_us)});
    chart.series[1].points.push_back({window.end_seconds, Milliseconds(window.p50_us)});
  }
  return chart;
}

LineChart RampChart(const Ramp& ramp, double target_p99_us) {
  LineChart chart{.title = "Latency by rate",
                  .x = {.label = "Queries a second", .min = 0},
                  .y = {.label = "Milliseconds", .log = true},
                  .series = {{.name = "p99"}, {.name = "p50"}},
                  .reference_y = Milliseconds(target_p99_us)};
  std::map<double, const Histogram*> by_rate;
  for (const Ramp::Step& step : ramp.steps) {
    if (step.run.rate > 0) by_rate[step.run.rate] = &step.run.latency;
  }
  for (const auto& [rate, latency] : by_rate) {
    chart.series[0].points.push_back({rate, Milliseconds(latency->PercentileUs(0.99))});
    chart.series[1].points.push_back({rate, Milliseconds(latency->PercentileUs(0.5))});
  }
  return chart;
}

Table TableOf(const Findings& findings) {
  Table table({{findings.ramp ? "rate" : "seconds"},
               {"paths_per_second"},
               {"p50_us"},
               {"p99_us"},
               {"errors"}});
  if (findings.ramp) {
    for (const Ramp::Step& step : findings.ramp->steps) {
      const Measurement& run = step.run;
      table.AddRow({run.rate, run.PathsPerSecond(), run.latency.PercentileUs(0.5),
                    run.latency.PercentileUs(0.99), run.errors});
    }
    return table;
  }
  for (const Window& window : findings.run.timeline) {
    table.AddRow(
        {window.end_seconds, window.paths_per_second, window.p50_us, window.p99_us, window.errors});
  }
  return table;
}

}  // namespace

std::string ProgressText(const Window& window) {
  return fmt::format("{:6.1f} s {:10.0f} queries/s   p50 {:>8}   p99 {:>8}   {}",
                     window.end_seconds, window.paths_per_second, Time(window.p50_us),
                     Time(window.p99_us), cli::Count(window.errors, "error"));
}

std::string ProgressText(const Ramp::Step& step) {
  const Measurement& run = step.run;
  const char* verdict = step.fell_behind ? "falls behind" : "misses";
  if (step.held) verdict = "holds";
  return fmt::format("{:>12} {:10.0f} queries/s   p99 {:>8}   {}   {}",
                     run.rate > 0 ? fmt::format("rate {:.0f}", run.rate) : "closed loop",
                     run.PathsPerSecond(), Time(run.latency.PercentileUs(0.99)),
                     cli::Count(run.errors, "error"), run.rate > 0 ? verdict : "");
}

std::string FindingsText(const Findings& findings) {
  const Measurement& run = findings.run;
  std::string text = fmt::format("{}: {}\n", findings.map, findings.setup);
  if (findings.ramp) {
    text += findings.ramp->best
                ? fmt::format("The highest rate with p99 within {} was {:.0f}. At that rate:\n",
                              Time(findings.target_p99_us), run.rate)
                : "No rate met the target. At the last one tried:\n";
  }
  text += fmt::format("{:.0f} queries a second: {} of {} answered in {:.2f} s",
                      run.PathsPerSecond(), run.answered, run.sent, run.seconds);
  text +=
      run.not_found > 0 ? fmt::format(", {} with no whole path or plan\n", run.not_found) : "\n";
  for (const auto& [reason, count] : run.errors_by_reason) {
    text += fmt::format("{}: {}\n", cli::Count(count, "error"), reason);
  }
  for (const auto& [noun, calls] : Calls(findings)) {
    text += fmt::format("{:.0f} {}s a second, {}\n", CallsPerSecond(*calls), noun,
                        cli::Count(calls->errors, "error"));
  }
  if (run.answered > 0) {
    text += fmt::format("\n{:>19}{:>10}{:>10}{:>10}{:>10}\n", "p50", "p90", "p99", "p99.9", "max");
    for (const auto& [name, times] : Times(run)) text += PercentileRow(name, *times);
    for (const auto& [noun, calls] : Calls(findings)) {
      text += PercentileRow(noun.c_str(), calls->latency);
    }
  }
  text += KindsText(run) + "\n" + ServerCpuText(findings);
  text += fmt::format("The client used {:.2f} cores", run.client_cores);
  const std::string limit = run.ClientLimit();
  return text + (limit.empty() ? " and kept up.\n" : " and COULD NOT KEEP UP: " + limit + ".\n");
}

Json FindingsJson(const Findings& findings) {
  const Measurement& run = findings.run;
  Json reasons = Json::Object();
  for (const auto& [reason, count] : run.errors_by_reason) reasons.Set(reason, count);
  Json row = Json::Object();
  row.Set("map", findings.map)
      .Set("rate", run.rate)
      .Set("batch", run.batch_size)
      .Set("seconds", run.seconds)
      .Set("sent", run.sent)
      .Set("answered", run.answered)
      .Set("not_found", run.not_found)
      .Set("errors", run.errors)
      .Set("errors_by_reason", reasons)
      .Set("paths_per_second", run.PathsPerSecond());
  for (const auto& [name, times] : Times(run)) {
    SetPercentiles(row, times == &run.latency ? "" : std::string(name) + '_', *times);
  }
  row.Set("client_kept_up", run.ClientLimit().empty())
      .Set("client_cores", run.client_cores)
      .Set("send_lag_p99_us", run.send_lag.PercentileUs(0.99))
      .Set("unsent", run.unsent);
  row.Set("by_kind", KindsJson(run));
  if (const std::optional<ServerCpu>& cpu = run.server_cpu) {
    row.Set("server_cpu_us_per_query", cpu->us_per_query).Set("server_cores", cpu->cores);
    if (findings.cores_for > 0) row.Set("cores_needed", cpu->CoresFor(findings.cores_for));
  }
  for (const auto& [noun, calls] : Calls(findings)) {
    row.Set(noun + "s", calls->latency.count())
        .Set(noun + "_errors", calls->errors)
        .Set(noun + "s_per_second", CallsPerSecond(*calls));
    SetPercentiles(row, noun + '_', calls->latency);
  }
  if (findings.ramp) {
    row.Set("highest_rate", findings.ramp->best ? run.rate : 0)
        .Set("steps", Json::ArrayOf(findings.ramp->steps, StepJson));
  }
  return row.Set("missed", Json::ArrayOf(findings.missed));
}

studies::Report FindingsReport(const Findings& findings) {
  const Measurement& run = findings.run;
  return {.table = TableOf(findings),
          .figure = {.title = fmt::format("{}: {:.0f} queries a second, {}", findings.map,
                                          run.PathsPerSecond(), cli::Count(run.errors, "error")),
                     .panels = {PercentileChart(findings),
                                findings.ramp ? RampChart(*findings.ramp, findings.target_p99_us)
                                              : TimelineChart(findings)}}};
}

}  // namespace wayline::bench
