#include <string>

#include "client/studies/statechart/load.h"
#include "client/studies/statechart/machine.h"
#include "maps/formats/text.h"
#include "tests/fuzz/targets.h"

namespace wayline::fuzz {
namespace {

namespace statechart = studies::statechart;

class AlternatingHost : public statechart::Host {
 public:
  bool Check(statechart::Call /*condition*/) override { return ++checks_ % 2 == 0; }
  void Perform(statechart::Call /*action*/) override {}
  statechart::Duration Delay(int /*named_delay*/) override {
    return std::chrono::milliseconds(300);
  }

 private:
  int checks_ = 0;
};

}  // namespace

// A chart that loads is also run, since the machine trusts what the loader lets through.
void FuzzScxml(std::string_view input) {
  static const statechart::Vocabulary kVocabulary = {
      .conditions = {{"hurt"}, {"within", statechart::Vocabulary::Range{0, 100}}},
      .actions = {{"walk"}, {"wait", statechart::Vocabulary::Range{0, 1}}},
      .delays = {{"period"}},
      .events = {"noise", "calm"}};
  const auto chart = statechart::LoadChart(input, "input", kVocabulary);
  if (!chart.ok()) {
    return Require(maps::MessageOf(chart.status()).starts_with("input:"),
                   "a refusal names the file");
  }
  AlternatingHost host;
  statechart::Machine machine(*chart);
  absl::Status status = machine.Start(host);
  for (int turn = 0; turn < 4 && status.ok(); ++turn) {
    Require(machine.finished() || !machine.ActiveStates().empty(), "a running chart is in a state");
    status = machine.Send(kVocabulary.events[turn % 2], host);
    status.Update(machine.AdvanceTo(std::chrono::milliseconds(250 * (turn + 1)), host));
  }
  Require(status.ok() || absl::IsFailedPrecondition(status), "only an endless chain stops a chart");
}

}  // namespace wayline::fuzz
