#include <random>

#include "files.hpp"

namespace manyview::testing {
namespace {

using namespace std::string_view_literals;
using Tables = Files;

TEST_F(Tables, EveryOrdinarySpellingGivesTheSameData) {
  for (const std::string_view text : {
           "id,a,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "id,a,b\nP1,1.5,x\nP2,NA,y\nP3,-2,x",
           "\xEF\xBB\xBFid,a,b\r\nP1,1.5,x\r\nP2,NaN,y\r\nP3,-2,x\r\n",
           "id,a,b\rP1,1.5,x\rP2,N/A,y\rP3,-2,x\r",
           "id\ta\tb\nP1\t1.5\tx\nP2\tnull\ty\nP3\t-2\tx\n",
           "id;a;b\nP1;1,5;x\nP2;;y\nP3;-2,0;x\n",
           "id|a|b\nP1|+1.5|x\nP2||y\nP3|-2e0|x\n",
           "  id    a  b\n  P1  1.5  x\n  P2   NA  y\n  P3   -2  x\n",
           "id , a , b\n P1\u00a0, 1.5 , x\nP2 , , y \nP3, -2, x\n",
           "\"id\",\"a\",\"b\"\n\"P1\",\"1,5\",\"x\"\n\"P2\",\"\",\"y\"\n\"P3\",\"-2\",\"x\"\n",
           "\"a\" \"b\"\n\"P1\" 1.5 \"x\"\n\"P2\" NA \"y\"\n\"P3\" -2 \"x\"\n",
           "a;b\nP1;1,5;x\nP2;NA;y\nP3;-2;x\n",
           ",a,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "mouse,a,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "sep=;\nid;a;b\nP1;1.5;x\nP2;;y\nP3;-2;x\n",
           "\nid,a,b\n\nP1,1.5,x\n,,\nP2,,y\nP3,-2,x\n,,\n\n",
           "id,a,b,\nP1,1.5,x,\nP2,,y,\nP3,-2,x,\n",
           "id,a,b\nP1,1.5,x,\nP2,,y,\nP3,-2,x,\n",
           "id,a,b,\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "Study 12\nDate,2024-01-02\n\nid,a,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "Study 12,,\nAll sites,,\n,,\nid,a,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "Study 12\na,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n",
           "# one, two, three\nid,a,b\nP1,1.5,x\n# redone\nP2,,y\nP3,-2,x\n# end\n",
           "# from a pipeline\n#mouse tag\ta\tb\nP1\t1.5\tx\nP2\t\ty\nP3\t-2\tx\n",
           "#SampleID\ta\tb\n#q2:types\tnumeric\tcategorical\nP1\t1.5\tx\nP2\t\ty\nP3\t-2\tx\n",
           "id,a,b\n#units,mg,none\nP1,1.5,x\nP2,,y\nP3,-2,x\n#sum,-0.5,\n,,\n",
           ("!title\t\"A "
            "\"study\n!kind\tu\tv\n!begin\nid\ta\tb\nP1\t1.5\tx\nP2\t\ty\nP3\t-2\tx\n!end\n"),
           "id,a,b\nP1,1.5,x\nP2,[Not Available],y\nP3,-2,x\n# end,,\n",
           "id,a,b\nP1,1.5,x\nP2,,y\nP3,-2,x\n\nExported today\nBy the lab,,\n",
           "# id a b\nP1 1.5 x\nP2 nan y\nP3 -2 x\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(dump(table(text)), "a b / P1: 1.5 x / P2: - y / P3: -2 x");
  }
  EXPECT_EQ(heard.warnings, "");
}

TEST_F(Tables, TheFirstRowIsAHeaderOnlyWithEvidence) {
  for (const auto& [text, expected] : std::vector<std::pair<const char*, const char*>>{
           {"1,2\n3,4.5\n", "/ 1: 1 2 / 2: 3 4.5"},
           {"0,0,0\n0.5,0.5,0.5\n", "/ 1: 0 0 0 / 2: 0.5 0.5 0.5"},
           {",2.5\n3.5,4\n", "/ 1: - 2.5 / 2: 3.5 4"},
           {",\n3.5,4\n", "/ 1: - - / 2: 3.5 4"},
           {"My title,,\n,,\n1.5,2,3\n4.5,5,6\n", "/ 1: 1.5 2 3 / 2: 4.5 5 6"},
           {"sample_0,1.5\nsample_1,2\n", "/ sample_0: 1.5 / sample_1: 2"},
           {"P1,,,\nP2,1,2,3\nP3,1,2,3\n", "/ P1: - - - / P2: 1 2 3 / P3: 1 2 3"},
           {"id,a\n#1,1\nP2,2\n#x,3\nP4,4\n", "a / #1: 1 / P2: 2 / #x: 3 / P4: 4"},
           {"#N/A,1.5\n2.5,2\n", "/ 1: - 1.5 / 2: 2.5 2"},
           {"<LOD,1.5\n2.5,2\n", "/ 1: 2.5 1.5 / 2: 2.5 2"},
           {"#1,1.5\n#2,2\n", "/ #1: 1.5 / #2: 2"},
           {"0,1,2\n0.5,0.25,1.5\n", "0 1 2 / 1: 0.5 0.25 1.5"},
           {",0,1\n0,5,6\n1,7,8\n", "0 1 / 0: 5 6 / 1: 7 8"},
           {"id,400,410\n007,1,2\n", "400 410 / 007: 1 2"},
           {"# a,b\n0.5,1\n", "a b / 1: 0.5 1"},
           {"sex,stage\nF,I\nM,I\nF,II\nF,I\n", "sex stage / 1: F I / 2: M I / 3: F II / 4: F I"},
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(dump(table(text)), expected);
  }
}

TEST_F(Tables, FaultsAreLocatedWithTheirRemedy) {
  const auto refused = [&](std::string_view text, std::initializer_list<std::string_view> words) {
    SCOPED_TRACE(text);
    expect_refused([&] { return table(text); }, words);
  };
  const auto caused = [&](std::string_view text, Cause cause,
                          std::initializer_list<std::string_view> words) {
    SCOPED_TRACE(text);
    expect_cause([&] { return table(text); }, cause, words);
  };
  caused("id,a\nP1,1\n\nP2,see notes\nP3,2\n", Cause::text_among_numbers,
         {"t.csv line 4", "'a'", "see notes"});
  refused("id,a\nP1,1\nP2,-inf\n", {"line 3", "'a'", "infinite"});
  refused("id,a\nP1,1e39\nP2,1e999\n", {"line 2", "32-bit"});
  refused("id,a\nP1,12%\nP2,15%\n", {"line 2", "12%", "units"});
  refused("id,a\nP1,\"1,234.5\"\nP2,\"2,000.0\"\n", {"1,234.5", "thousands"});
  caused("id\ta\nP1\t1,234\nP2\t12\n", Cause::unclear_decimal_mark, {"line 2", "1,234"});
  caused("id;a\nP1;1.234\nP2;12\n", Cause::unclear_decimal_mark, {"line 2", "1.234"});
  caused("a\n1,5\n2,25\n", Cause::unclear_comma, {"decimal marks"});
  caused("oops,0.5,0.25\n1.5,2.5,3\n2.5,1,1\n", Cause::unclear_header, {"line 1", "oops"});
  caused("2019,2020,2021\n0.5,0.1,0.7\n0.4,0.9,0.2\n", Cause::unclear_header, {"line 1", "2019"});
  refused("id,a,b\nP1,1,2\nP2,3\nP3,4,5\n", {"line 3 has 2 cells", "has 3"});
  refused("1,2\n3,4,5\n6,7,8\n", {"line 1 has 2 cells"});
  refused("id,a,b\nP1,1,2\nP2,3,4\nExported today\n", {"line 4", "Exported today"});
  refused("id,a,b\nP1,1,2\n\nSecond plate\nP2,3,4\n", {"line 4", "Second plate"});
  refused("id,a\nP1,1\nP2,2\nP3,\"3\n", {"line 4", "quote"});
  caused("id,a,,,\nP1,1,2,3,4\n", Cause::unnamed_column, {"3 of its 4 columns"});
  refused("id,a\nP1,1\n,2\n", {"line 3", "no ID"});
  refused("id,a\nP1,1\nP2,2\nP1,3\n", {"'P1'", "line 2", "line 4"});
  refused(std::string(4'000'000, '\n'), {"t.csv"});
  refused("\xFF\xFEi\0d\0,\0a\0"sv, {"UTF-8", "UTF-16"});
  refused("id,a\nP1,1\nRen\xE9,2\n", {"line 3", "UTF-8"});
  refused("id,a\n", {"no rows"});
  refused("\n\n", {"empty"});
  expect_refused([&] { return read({.views = {put("t.ODS", "PK")}}); }, {"spreadsheet", "CSV"});
  expect_refused([&] { return read({.views = {"genes=none.csv"}}); }, {"none.csv", "no such file"});
  expect_refused([&] { return read({.views = {"."}}); }, {"folder"});
}

TEST_F(Tables, OptionsSettleWhatIsAmbiguous) {
  EXPECT_EQ(dump(table("id;a\nP1;1,234\n", {.decimal = ','})), "a / P1: 1.234");
  EXPECT_EQ(dump(table("7,8,9\n.5,.5,.5\n", {.header = true})), "7 8 9 / 1: 0.5 0.5 0.5");
  EXPECT_EQ(dump(table("7,8,9\n.5,.5,.5\n", {.header = false})), "/ 1: 7 8 9 / 2: 0.5 0.5 0.5");
  EXPECT_EQ(dump(table("x,y\nid:a\nP1:1\n", {.separator = ':', .skip_rows = 1})), "a / P1: 1");
  EXPECT_EQ(dump(table(",sample,a\n0,P1,5\n", {.id_column = "sample"})), "a / P1: 5");
  EXPECT_EQ(dump(table("id,a\n4,5\n", {.id_column = "none"})), "id a / 1: 4 5");
  EXPECT_EQ(dump(table("1.5,2\n3,4\n5,6\n", {.transpose = true})), "/ 1: 1.5 3 5 / 2: 2 4 6");
  const Cohort coded = table("id,a\nP1,1\nP2,1.0\nP3,X\n", {.text_columns = {"a"}});
  EXPECT_EQ(coded.views()[0].columns[0].levels, (std::vector<std::string>{"1", "X"}));
  expect_cause([&] { return table("a\n1\n", {.text_columns = {"b"}}); },
               Cause::unknown_categorical_column, {"'b'"});
}

TEST_F(Tables, AColumnNamedForTheIdsNeedNotBeFirst) {
  EXPECT_EQ(dump(table(",sample,a\n0,P1,1\n1,P2,2\n")), "a / P1: 1 / P2: 2");
  EXPECT_EQ(dump(table("a,Sample ID\n.5,P1\n.5,P2\n")), "a / P1: 0.5 / P2: 0.5");
}

TEST_F(Tables, ARowOfTotalsIsNoSample) {
  const std::string text = "id,a,b\nP1,1,5\nP2,2,7\nP3,4,6\n";
  for (const char* last : {"Total,0,0\n", "Gesamt,7,18\n", "合計,7,18\nSD,1.5,1\n"})
    EXPECT_EQ(table(text + last).size(), 3U) << last;
  EXPECT_NE(heard.notes.find("no samples: 'Gesamt'"), std::string::npos);
  EXPECT_EQ(table(text + "P4,7,6\n").size(), 4U);
}

TEST_F(Tables, DoubtfulReadingsAreWarnedOf) {
  (void)table("a,b\n.5,1\n,\n");
  EXPECT_NE(heard.warnings.find("line 3 is empty"), std::string::npos);
  (void)table("id,a\nP1,1\nP2,2\nP3,3\n", {.skip_rows = 2});
  EXPECT_NE(heard.warnings.find("passed over 'P1,1'"), std::string::npos);
}

// The files are longer than one block of the reader, so cells and line ends straddle blocks.
TEST_F(Tables, RandomTablesSurviveTheRoundTrip) {
  for (const char separator : {',', ';', '\t'}) {
    std::mt19937 random(separator);
    std::vector<float> values;
    std::vector<std::string> ids;
    std::string text = fmt::format("id{0}a{0}b\r\n", separator);
    while (text.size() < 1'200'000) {
      std::string id = std::to_string(ids.size());
      text.append("\"").append(id);
      for (std::size_t left = random() % 60; left > 0; --left) {
        id.push_back("\",;\t\nabcdefg"[random() % 12]);
        text.append(id.back() == '"' ? 2 : 1, id.back());
      }
      ids.push_back(id);
      text += '"';
      for (int column = 0; column < 2; ++column) {
        const int exponent = static_cast<int>(random() % 200) - 100;
        values.push_back(std::ldexp(std::normal_distribution<float>()(random), exponent));
        text += fmt::format("{}{:.9g}", separator, values.back());
      }
      text += "\r\n";
    }
    const Cohort data = table(text);
    ASSERT_EQ(data.size(), ids.size());
    for (std::size_t row = 0; row < ids.size(); ++row) {
      ASSERT_EQ(data.id(row), ids[row]);
      ASSERT_EQ(data.views()[0].values.row(row)[0], values[2 * row]);
      ASSERT_EQ(data.views()[0].values.row(row)[1], values[2 * row + 1]);
    }
  }
}

}  // namespace
}  // namespace manyview::testing
