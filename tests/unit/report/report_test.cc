#include <gmock/gmock.h>

#include <cmath>
#include <fstream>
#include <pugixml.hpp>
#include <sstream>

#include "client/common/text.h"
#include "client/studies/report/output.h"
#include "client/studies/report/scale.h"

namespace wayline::studies {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

Table SmallTable() {
  Table table({{"name", "Name"}, {"mean", "Mean", 2}, {"runs", ""}, {"best", "Best"}});
  table.AddRow({"déjà", 391.2361, 288, true});
  table.AddRow({"a\"b,\\", kNoValue, {}, false});
  return table;
}

TEST(Table, AlignsByCharactersAndHidesColumnsWithoutAHeading) {
  EXPECT_EQ(SmallTable().Text(),
            "Name     Mean  Best\n"
            "déjà   391.24   yes\n"
            "a\"b,\\       -    no\n");
}

TEST(Table, JsonAndCsvKeepEveryColumnInFullPrecision) {
  EXPECT_EQ(SmallTable().JsonLines(), R"({"name":"déjà","mean":391.2361,"runs":288,"best":true}
{"name":"a\"b,\\","mean":null,"runs":null,"best":false}
)");
  EXPECT_EQ(SmallTable().Csv(),
            "name,mean,runs,best\ndéjà,391.2361,288,true\n\"a\"\"b,\\\",,,false\n");
}

TEST(Table, CsvDefusesFormulasButNotNegativeNumbers) {
  Table table({{"a"}, {"b"}, {"c"}, {"d"}, {"e"}});
  table.AddRow({"=1+1", "\t@x", "-x", -2, "k=v"});
  EXPECT_EQ(table.Csv(), "a,b,c,d,e\n'=1+1,' @x,'-x,-2,k=v\n");
}

TEST(Printable, ReplacesControlsAndMalformedBytes) {
  EXPECT_EQ(Printable("a\x1b[0m\n🌲"), "a [0m 🌲");
  EXPECT_EQ(Printable("\xC0\x80|\xE2\x82"), "\uFFFD\uFFFD|\uFFFD\uFFFD");
}

TEST(Summary, MatchesATextbookSample) {
  Summary summary;
  EXPECT_TRUE(std::isnan(summary.mean()));
  for (const double sample : {2, 4, 4, 4, 5, 5, 7, 9}) summary.Add(sample);
  EXPECT_DOUBLE_EQ(summary.mean(), 5);
  EXPECT_DOUBLE_EQ(summary.deviation(), 2);
  EXPECT_EQ(summary.min(), 2);
  EXPECT_EQ(summary.max(), 9);
  EXPECT_NEAR(summary.MeanInterval().high, 6.788, 1e-3);
  EXPECT_DOUBLE_EQ(Quantile({9, 1, 3, 5}, 0.5), 4);
  EXPECT_DOUBLE_EQ(GeometricMean(std::vector<double>{2, 8}), 4);
}

TEST(RateInterval, IsWilsons) {
  EXPECT_NEAR(RateInterval(50, 100).low, 0.4038, 1e-4);
  EXPECT_EQ(RateInterval(0, 10).low, 0);
  EXPECT_NEAR(RateInterval(0, 10).high, 0.2775, 1e-4);
}

TEST(Scale, WidensToRoundTicks) {
  const std::vector<double> values = {0, 3, 47, kNoValue};
  EXPECT_THAT(Scale({}, values, 0, 100).ticks(), ElementsAre(0, 10, 20, 30, 40, 50));
  const Scale log({.log = true}, values, 0, 100);
  EXPECT_THAT(log.ticks(), ElementsAre(DoubleEq(1), DoubleEq(10), DoubleEq(100)));
  EXPECT_DOUBLE_EQ(log(10), 50);
}

TEST(RenderSvg, KeepsNamesAsTextAndDrawsOnlyFiniteNumbers) {
  const std::string name = "<script>&\"";
  const std::string svg = RenderSvg(
      {name,
       {BarChart{name, {name, true}, {name, name}, {{name, {{0}, {kNoValue}}}}},
        LineChart{name, {}, {}, {{name, {{1, 1}, {2, kNoValue}}}}}, LineChart{}, GridPlot{},
        GridPlot{name, 2, 1, {true, false}, {{name, {{0.5, 0.5}, {kNoValue, 0}}}}}}});
  pugi::xml_document document;
  ASSERT_TRUE(document.load_string(svg.c_str()));
  EXPECT_EQ(document.child("svg").child_value("text"), name);
  EXPECT_THAT(svg, Not(HasSubstr("<script")));
  EXPECT_THAT(svg, Not(HasSubstr("nan")));
  EXPECT_THAT(svg, Not(HasSubstr("inf")));
}

TEST(WriteReport, GoesByTheExtensionAndNamesTheFault) {
  const std::string path = ::testing::TempDir() + "wayline_report_test.csv";
  ASSERT_TRUE(WriteReport({SmallTable()}, path).ok());
  std::ostringstream written;
  written << std::ifstream(path).rdbuf();
  EXPECT_EQ(written.str(), SmallTable().Csv());
  EXPECT_THAT(CheckOutputPath(path + "/x.svg").ToString(), HasSubstr("Not a directory"));
  EXPECT_THAT(CheckOutputPath("plot.png").ToString(), HasSubstr(".svg"));
  std::remove(path.c_str());
}

}  // namespace
}  // namespace wayline::studies
