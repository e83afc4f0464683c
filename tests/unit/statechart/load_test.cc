#include "client/studies/statechart/load.h"

#include <gmock/gmock.h>

#include <string>

namespace wayline::studies::statechart {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;

absl::StatusOr<ChartPtr> LoadGuard(const std::string& scxml) {
  return LoadChart(scxml, "guard.scxml",
                   {.conditions = {{"alert"}, {"near", Vocabulary::Range{0, 9}}},
                    .actions = {{"shout"}},
                    .delays = {{"period"}},
                    .events = {"key.up"}});
}

std::string Refusal(const std::string& scxml) {
  const absl::Status status = LoadGuard(scxml).status();
  return {status.message().data(), status.message().size()};
}

// Puts `body` on line 3, inside the state "a".
std::string InState(const std::string& body) {
  return "<scxml>\n<state id='a'>\n" + body + "\n</state><state id='z'/></scxml>";
}

std::string Repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(LoadChart, RefusesWithFileLineAndCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"<invoke/>", "unsupported element <invoke> in <state>"},
      {"<onentry><assign/></onentry>", "unsupported element <assign>"},
      {"<onentry><send event='e' target='x'/></onentry>", "unsupported attribute 'target'"},
      {"<onentry>shout</onentry>", "stray text"},
      {"<transition target='b'/>", "unknown state 'b'; the chart has a, z"},
      {"<transition target=''/>", "'target' names no state"},
      {"<transition target='z' target='a'/>", "has 'target' twice"},
      {"<transition target='a z'/>", "not in different regions"},
      {"<transition/>", "needs an event, a cond or a target"},
      {"<transition event='e' type='local'/>", "external or internal"},
      {"<transition cond='asleep'/>", "unknown condition 'asleep'; the game has alert, near"},
      {"<transition cond=''/>", "a condition is missing"},
      {"<transition cond='alert or'/>", "a condition is missing"},
      {"<transition cond='alert alert'/>", "unexpected 'alert'"},
      {"<transition cond='(alert'/>", "not closed"},
      {"<transition cond='alert(1)'/>", "alert takes no number"},
      {"<transition cond='near'/>", "near takes a number from 0 to 9"},
      {"<transition cond='near(10)'/>", "near takes a number from 0 to 9"},
      {"<transition cond='near(nan)'/>", "near takes a number from 0 to 9"},
      {"<transition cond='In(z)'/>", "In('state')"},
      {"<transition cond=\"In('y')\"/>", "unknown state 'y'"},
      {"<onexit><script>sing</script></onexit>", "unknown action 'sing'; the game has shout"},
      {"<onexit><raise/></onexit>", "<raise> needs the attribute 'event'"},
      {"<onexit><send event='e' delay='2'/></onexit>", "'2' is not a delay"},
      {"<onexit><send event='e' delay='-2s'/></onexit>", "'-2s' is not a delay"},
      {"<onexit><send event='e' delay='1e30s'/></onexit>", "is not a delay"},
      {"<onexit><send event='e' delayexpr='soon'/></onexit>", "unknown delay 'soon'"},
      {"<onexit><send event='e' delay='1s' delayexpr='period'/></onexit>", "not both"},
      {"<onexit><if cond='alert'><else/><else/></if></onexit>", "cannot follow <else>"},
      {"<state id='a'/>", "'a' is already used on line 2"},
      {"<state id='b' initial='z'><state/></state>", "'z' is not inside 'b'"},
      {"<state/><history/>", "<history> needs one <transition>"},
      {"<state/><history id='h'><transition target='h'/></history>", "cannot default to a history"},
      {"<state id=b/>", "bad XML"},
  };
  for (const auto& [body, cause] : cases) {
    const std::string refusal = Refusal(InState(body));
    EXPECT_THAT(refusal, StartsWith("guard.scxml:3: ")) << body;
    EXPECT_THAT(refusal, HasSubstr(cause)) << body;
  }
}

TEST(LoadChart, PointsInsideAnElementThatSpansLines) {
  EXPECT_THAT(Refusal(InState("<transition event='e'\r\n target='b'/>")),
              StartsWith("guard.scxml:4: unknown state"));
  EXPECT_THAT(Refusal(InState("<onentry><script>\nshout\nsing\n</script></onentry>")),
              StartsWith("guard.scxml:5: unknown action"));
}

TEST(LoadChart, RefusesWhatIsNotAChart) {
  EXPECT_THAT(Refusal(""), StartsWith("guard.scxml:1: bad XML"));
  EXPECT_THAT(Refusal("<map/>"), HasSubstr("must be <scxml>"));
  EXPECT_THAT(Refusal("<scxml/>"), HasSubstr("no states"));
  EXPECT_THAT(Refusal(InState("") + "<scxml/>"), HasSubstr("nothing after it"));
  EXPECT_THAT(Refusal(std::string("<\0s\0", 4)), HasSubstr("save the chart as UTF-8"));
  EXPECT_THAT(std::string(LoadChartFile("/", {}).status().message()), HasSubstr("cannot read /"));
}

TEST(LoadChart, CapsSizeAndDepth) {
  EXPECT_THAT(Refusal(InState(std::string(kMaxChartBytes, ' '))), HasSubstr("bytes"));
  EXPECT_THAT(Refusal(InState(Repeated("<state/>", kMaxStates))), HasSubstr("1000 states"));
  EXPECT_THAT(Refusal(InState(Repeated("<state>", 50000) + Repeated("</state>", 50000))),
              HasSubstr("32 deep"));
  EXPECT_THAT(Refusal(InState("<transition cond='" + Repeated("!(", 50000) + "'/>")),
              HasSubstr("32 deep"));
}

TEST(LoadChart, AcceptsAByteOrderMarkAndAnEditorsLayout) {
  EXPECT_EQ(Refusal("\xEF\xBB\xBF<scxml xmlns:qt='q' qt:editorversion='9'>"
                    "<state id='a'><qt:editorinfo geometry='0;0'/></state></scxml>"),
            "");
}

TEST(LoadChart, WarnsOfEventsAndTimersThatNothingSends) {
  const auto chart = LoadGuard(
      InState("<transition event='key key.up ring ke'><raise event='ring'/><cancel sendid='t'/>"
              "</transition>"));
  ASSERT_TRUE(chart.ok()) << chart.status();
  EXPECT_THAT((*chart)->warnings, ElementsAre("guard.scxml:3: nothing sends the event 'ke'",
                                              "guard.scxml:3: no <send> has the id 't'"));
}

}  // namespace
}  // namespace wayline::studies::statechart
