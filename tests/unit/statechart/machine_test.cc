#include "client/studies/statechart/machine.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>

namespace wayline::studies::statechart {
namespace {

using std::chrono::milliseconds;
using ::testing::ContainsRegex;
using ::testing::ElementsAre;

// Runs a chart in which "{7}" is a script that notes 7, and `armed` is a condition.
class Statechart : public ::testing::Test, public Host {
 protected:
  absl::Status TryStart(const std::string& states) {
    std::string scxml = "<scxml>";
    for (const char c : states) {
      scxml += c == '{' ? "<script>note(" : c == '}' ? ")</script>" : std::string(1, c);
    }
    const auto chart = LoadChart(scxml + "</scxml>", "test.scxml",
                                 {.conditions = {{"armed"}},
                                  .actions = {{"note", Vocabulary::Range{0, 9}}},
                                  .delays = {{"period"}}});
    if (!chart.ok()) return chart.status();
    machine_ = Machine(*chart);
    return machine_.Start(*this);
  }

  // Each of these three returns what was noted meanwhile.
  std::string Start(const std::string& states) { return Notes(TryStart(states)); }
  std::string Send(std::string_view event) { return Notes(machine_.Send(event, *this)); }
  std::string AdvanceTo(int ms) { return Notes(machine_.AdvanceTo(milliseconds(ms), *this)); }

  std::vector<std::string> Active() const { return machine_.ActiveStates(); }
  Machine& machine() { return machine_; }
  void Arm() { armed_ = true; }

 private:
  bool Check(Call /*condition*/) override { return armed_; }
  void Perform(Call action) override { notes_ += static_cast<char>('0' + action.argument); }
  Duration Delay(int /*named_delay*/) override { return milliseconds(100); }

  std::string Notes(const absl::Status& status) {
    EXPECT_TRUE(status.ok()) << status;
    return std::exchange(notes_, "");
  }

  Machine machine_{nullptr};
  bool armed_ = false;
  std::string notes_;
};

TEST_F(Statechart, ExitsOutwardThenActsThenEntersInward) {
  EXPECT_EQ(Start(R"(
    <state id="a"><onentry>{1}</onentry><onexit>{4}</onexit>
      <state id="a1"><onentry>{2}</onentry><onexit>{3}</onexit>
        <transition event="go" target="b">{5}</transition></state></state>
    <state id="b"><onentry>{6}</onentry>
      <initial><transition target="b2">{7}</transition></initial>
      <state id="b1"/><state id="b2"><onentry>{8}</onentry></state></state>)"),
            "12");
  EXPECT_EQ(Send("go"), "345678");
  EXPECT_THAT(Active(), ElementsAre("b2"));
  EXPECT_TRUE(machine().IsIn("b"));
  EXPECT_FALSE(machine().IsIn("a"));
}

TEST_F(Statechart, PrefersTheInnermostStateAndThenDocumentOrder) {
  Start(R"(<state><transition event="go">{1}</transition>
             <state><transition event="go" cond="armed">{2}</transition>
                    <transition event="go" cond="armed">{3}</transition></state></state>)");
  EXPECT_EQ(Send("go"), "1");
  Arm();
  EXPECT_EQ(Send("go"), "2");
}

TEST_F(Statechart, MatchesEventsByWholeWords) {
  Start(R"(<state><transition event="key.up other">{1}</transition>
                  <transition event="key.*">{2}</transition>
                  <transition event="*">{3}</transition></state>)");
  EXPECT_EQ(Send("key.up.held"), "1");
  EXPECT_EQ(Send("other"), "1");
  EXPECT_EQ(Send("key.upper"), "2");
  EXPECT_EQ(Send("key"), "2");
  EXPECT_EQ(Send("keyboard"), "3");
}

TEST_F(Statechart, AnInternalTransitionDoesNotExitItsSource) {
  Start(R"(<state id="a"><onentry>{1}</onentry><onexit>{2}</onexit>
             <transition event="in" type="internal" target="a1"/>
             <transition event="out" target="a1"/>
             <transition event="self" type="internal" target="a"/>
             <state id="a1"><onentry>{3}</onentry><onexit>{4}</onexit></state></state>)");
  EXPECT_EQ(Send("in"), "43");
  EXPECT_EQ(Send("out"), "4213");
  EXPECT_EQ(Send("self"), "4213");
}

TEST_F(Statechart, RegionsMoveInOneMicrostep) {
  Start(R"(<parallel><transition event="both">{9}</transition>
    <state><state><onexit>{2}</onexit><transition event="go" target="a">{3}</transition></state>
           <state id="a"><onentry>{5}</onentry></state></state>
    <state><state><onexit>{1}</onexit><transition event="go" target="b">{4}</transition></state>
           <state id="b"><onentry>{6}</onentry></state></state></parallel>)");
  EXPECT_EQ(Send("go"), "123456");
  EXPECT_EQ(Send("both"), "9");
}

TEST_F(Statechart, OfConflictingTransitionsTheFirstWinsUnlessTheLaterIsDeeper) {
  const std::string chart = R"(
    <parallel><transition event="deeper" target="x"/>
      <state id="a"><transition event="first" target="x"/></state>
      <state id="b"><transition event="first deeper" target="y"/></state></parallel>
    <state id="x"/><state id="y"/>)";
  Start(chart);
  Send("first");
  EXPECT_THAT(Active(), ElementsAre("x"));
  Start(chart);
  Send("deeper");
  EXPECT_THAT(Active(), ElementsAre("y"));
}

TEST_F(Statechart, RegionsWithoutATargetTakeTheirDefault) {
  Start(R"(<state><transition event="go" target="c2 a2"/></state>
    <parallel><state><state id="a1"/><state id="a2"/></state>
              <state initial="b2"><state id="b1"/><state id="b2"/></state>
              <state><state id="c1"/><state id="c2"/></state></parallel>)");
  Send("go");
  EXPECT_THAT(Active(), ElementsAre("a2", "b2", "c2"));
}

TEST_F(Statechart, HistoryTakesItsDefaultOnceAndThenRemembers) {
  Start(R"(
    <state id="away"><transition event="deep" target="d"/><transition event="shallow" target="s"/>
    </state>
    <state><onentry>{1}</onentry><transition event="leave" target="away"/>
      <history id="d" type="deep"><transition target="b">{2}</transition></history>
      <history id="s"><transition target="a"/></history>
      <state id="a"/>
      <state id="b"><onentry>{3}</onentry>
        <state id="b1"><transition event="next" target="b2"/></state><state id="b2"/></state>
    </state>)");
  EXPECT_EQ(Send("deep"), "123");
  Send("next");
  Send("leave");
  EXPECT_EQ(Send("deep"), "13");
  EXPECT_THAT(Active(), ElementsAre("b2"));
  Send("leave");
  Send("shallow");
  EXPECT_THAT(Active(), ElementsAre("b1"));
}

TEST_F(Statechart, DeepHistoryRestoresEveryRegion) {
  Start(R"(<parallel><transition event="leave" target="away"/>
      <history id="h" type="deep"><transition target="a1"/></history>
      <state><state id="a1"><transition event="go" target="a2"/></state><state id="a2"/></state>
      <state><state id="b1"><transition event="go" target="b2"/></state><state id="b2"/></state>
    </parallel><state id="away"><transition event="back" target="h"/></state>)");
  for (const char* event : {"go", "leave", "back"}) Send(event);
  EXPECT_THAT(Active(), ElementsAre("a2", "b2"));
}

TEST_F(Statechart, EventlessComesBeforeRaisedAndRaisedBeforeSent) {
  EXPECT_EQ(Start(R"(<state>
      <onentry><send event="sent"/><raise event="one"/><raise event="two"/></onentry>
      <transition event="sent">{4}</transition>
      <transition event="two">{3}</transition><transition event="one">{2}</transition>
      <state><transition target="b">{1}</transition></state><state id="b"/></state>)"),
            "1234");
}

TEST_F(Statechart, AnyEventRetestsEventlessGuards) {
  Start(R"(<state><transition cond="armed" target="b"/></state><state id="b"/>)");
  Arm();
  Send("unheard");
  EXPECT_THAT(Active(), ElementsAre("b"));
}

TEST_F(Statechart, ConditionsBindNotThenAndThenOr) {
  EXPECT_EQ(Start(R"x(<state id="a"><onentry>
      <if cond="true or armed and false">{1}</if>
      <if cond="(true || armed) &amp;&amp; false">{0}<elseif cond="not armed and In('a')"/>{2}
        <else/>{0}</if>
      <if cond="!armed() and In('b')">{0}<else/>{3}</if></onentry></state><state id="b"/>)x"),
            "123");
}

TEST_F(Statechart, APeriodDoesNotDriftToTheCallersTicks) {
  Start(R"(<state id="a"><onentry><send event="step" delayexpr="period"/></onentry>
             <transition event="step" target="a">{1}</transition></state>)");
  std::string steps;
  for (int now = 30; now <= 3000; now += 30) steps += AdvanceTo(now);
  EXPECT_EQ(steps.size(), 30);
  EXPECT_EQ(AdvanceTo(503'000).size(), 5000);  // A long wait is not an endless chain.
}

TEST_F(Statechart, CancelStopsADelayedEvent) {
  Start(R"(<state id="a">
      <onentry><send id="t" event="idle" delay="2s"/></onentry><onexit><cancel sendid="t"/></onexit>
      <transition event="key" target="a"/><transition event="idle">{1}</transition></state>)");
  AdvanceTo(1500);
  Send("key");
  EXPECT_EQ(AdvanceTo(3499), "");
  EXPECT_EQ(AdvanceTo(3500), "1");
}

TEST_F(Statechart, FinalStatesRaiseDoneEventsAndTheTopOneEndsTheRun) {
  Start(R"(<parallel id="p"><transition event="done.state.a">{1}</transition>
      <transition event="done.state.p" target="end"/>
      <state id="a"><state><transition event="a" target="fa"/></state><final id="fa"/></state>
      <state id="b"><state><transition event="b" target="fb"/></state><final id="fb"/></state>
    </parallel><final id="end"><onexit>{2}</onexit></final>)");
  EXPECT_EQ(Send("a"), "1");
  EXPECT_FALSE(machine().finished());
  EXPECT_EQ(Send("b"), "2");
  EXPECT_TRUE(machine().finished());
  EXPECT_EQ(Send("b"), "");
}

TEST_F(Statechart, StopsEveryKindOfEndlessChain) {
  for (const std::string body : {
           "<transition target='a'/>",
           "<transition cond='not armed'/>",
           "<onentry><raise event='e'/></onentry><transition event='e' target='a'/>",
           "<onentry><send event='e' delay='0s'/></onentry><transition event='e' target='a'/>",
           R"(<onentry><send event='e' delay='1ms'/><send event='e' delay='2ms'/></onentry>
              <transition event='e' target='a'/>)",
           "<final/><transition event='done.state.a' target='a'/>",
       }) {
    TryStart("\n<state id='a'>" + body + "</state>").IgnoreError();
    EXPECT_THAT(std::string(machine().AdvanceTo(milliseconds(1000), *this).message()),
                ContainsRegex("^test.scxml:[23]: an endless chain"))
        << body;
  }
}

}  // namespace
}  // namespace wayline::studies::statechart
