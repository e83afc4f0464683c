// wayline algorithms, and wayline status.
#include <fmt/format.h>

#include <map>

#include "client/cli/commands.h"
#include "client/common/output.h"

namespace wayline::cli {
namespace {

const char* TypeName(const v1::Parameter& parameter) {
  if (parameter.type() == v1::PARAMETER_TYPE_CHOICE) return "choice";
  return parameter.type() == v1::PARAMETER_TYPE_INTEGER ? "integer" : "number";
}

Json ParameterJson(const v1::Parameter& parameter) {
  const bool choice = parameter.type() == v1::PARAMETER_TYPE_CHOICE;
  return Json::Object()
      .Set("name", parameter.name())
      .Set("description", parameter.description())
      .Set("type", TypeName(parameter))
      .Set("default", parameter.default_value())
      .Set("min", choice ? Json() : parameter.min())
      .Set("max", choice ? Json() : parameter.max())
      .Set("choices", Json::ArrayOf(parameter.choices()));
}

Json AlgorithmJson(const v1::Algorithm& algorithm) {
  return Json::Object()
      .Set("name", algorithm.name())
      .Set("summary", algorithm.summary())
      .Set("guarantee", algorithm.guarantee())
      .Set("complete", algorithm.complete())
      .Set("optimal", algorithm.optimal())
      .Set("stateful", algorithm.stateful())
      .Set("supports", Json::ArrayOf(algorithm.supports()))
      .Set("parameters", Json::ArrayOf(algorithm.parameters(), ParameterJson));
}

void DescribeAlgorithm(const v1::Algorithm& algorithm) {
  PrintLine(fmt::format("{}\n  {}\n  Guarantee: {}", algorithm.name(), algorithm.summary(),
                        algorithm.guarantee()));
  if (!algorithm.supports().empty()) {
    PrintLine(fmt::format("  Supports: {}", fmt::join(algorithm.supports(), ", ")));
  }
  for (const v1::Parameter& parameter : algorithm.parameters()) {
    const std::string allowed = parameter.type() == v1::PARAMETER_TYPE_CHOICE
                                    ? fmt::format("{}", fmt::join(parameter.choices(), "|"))
                                    : fmt::format("{} to {}", parameter.min(), parameter.max());
    PrintLine(fmt::format("  --param {}={}  ({})\n      {}", parameter.name(),
                          parameter.default_value(), allowed, parameter.description()));
  }
}

absl::Status ShowAlgorithms(const Client& client, const std::string& name, bool json) {
  const auto algorithms = client.ListAlgorithms();
  if (!algorithms.ok()) return algorithms.status();
  std::vector<std::string> names;
  int shown = 0;
  for (const v1::Algorithm& algorithm : *algorithms) {
    names.push_back(algorithm.name());
    if (!name.empty() && algorithm.name() != name) continue;
    if (shown++ > 0 && !json) PrintLine("");
    json ? PrintJson(AlgorithmJson(algorithm)) : DescribeAlgorithm(algorithm);
  }
  if (shown > 0) return absl::OkStatus();
  return absl::NotFoundError(
      fmt::format("there is no algorithm '{}'; choose from {}", name, fmt::join(names, ", ")));
}

std::map<std::string, std::uint64_t> SortedLimits(const v1::GetStatusResponse& status) {
  return {status.limits().begin(), status.limits().end()};
}

Json StatusJson(const v1::GetStatusResponse& status) {
  Json limits = Json::Object();
  for (const auto& [name, value] : SortedLimits(status)) limits.Set(name, value);
  return Json::Object()
      .Set("version", status.version())
      .Set("instance", status.instance())
      .Set("uptime_seconds", status.uptime_seconds())
      .Set("ready", status.ready())
      .Set("store", status.store())
      .Set("store_available", status.store_available())
      .Set("workers", status.workers())
      .Set("maps_loaded", status.maps_loaded())
      .Set("streams", status.streams())
      .Set("seekers", status.seekers())
      .Set("queries_queued", status.queries_queued())
      .Set("queries_answered", status.queries_answered())
      .Set("queries_failed", status.queries_failed())
      .Set("map_bytes", status.map_bytes())
      .Set("derived_bytes", status.derived_bytes())
      .Set("seeker_bytes", status.seeker_bytes())
      .Set("resident_bytes", status.resident_bytes())
      .Set("limits", limits);
}

void DescribeStatus(const v1::GetStatusResponse& status, const std::string& address) {
  const std::uint64_t up = status.uptime_seconds();
  Print(fmt::format("server   {}, version {}, instance {}\n", address, status.version(),
                    status.instance()));
  Print(fmt::format("state    {}, up {}h {:02}m {:02}s\n", status.ready() ? "ready" : "not ready",
                    up / 3600, up / 60 % 60, up % 60));
  Print(fmt::format("store    {}, {}\n", status.store(),
                    status.store_available() ? "available" : "unavailable"));
  Print(fmt::format("holds    {}, {}, {}, {}\n", Count(status.maps_loaded(), "map"),
                    Count(status.seekers(), "seeker"), Count(status.streams(), "stream"),
                    Count(status.workers(), "worker")));
  Print(fmt::format("queries  {} answered, {} failed, {} queued\n", status.queries_answered(),
                    status.queries_failed(), status.queries_queued()));
  Print(fmt::format("memory   {} resident: maps {}, derived {}, seekers {}\n",
                    FormatBytes(status.resident_bytes()), FormatBytes(status.map_bytes()),
                    FormatBytes(status.derived_bytes()), FormatBytes(status.seeker_bytes())));
  const char* heading = "limits";
  for (const auto& [name, value] : SortedLimits(status)) {
    Print(fmt::format("{:9}{} {}\n", std::exchange(heading, ""), name, value));
  }
}

absl::Status ShowStatus(const Client& client, bool json) {
  const auto status = client.GetStatus();
  if (!status.ok()) return status.status();
  json ? PrintJson(StatusJson(*status)) : DescribeStatus(*status, client.options().address);
  return status->ready() ? absl::OkStatus() : absl::UnavailableError("the server is not ready");
}

}  // namespace

void AddServerCommands(Command& root, const Context& context) {
  Command& algorithms =
      root.AddCommand("algorithms", "List the algorithms, their guarantees and their parameters");
  auto& name = algorithms.Make<std::string>();
  algorithms.Add("NAME", &name, "Only this one");
  algorithms.Example("wayline algorithms aco");
  OnRunConnected(algorithms, context,
                 [&](const Client& client) { return ShowAlgorithms(client, name, context.json); });

  Command& status = root.AddCommand("status", "Show the server's state, load, memory and limits");
  status.Note("The exit status is 1 unless the server is ready.");
  status.Example("wayline status --connect-timeout 30    # waits for a server that is starting");
  OnRunConnected(status, context,
                 [&](const Client& client) { return ShowStatus(client, context.json); });
}

}  // namespace wayline::cli
