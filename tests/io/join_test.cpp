#include "files.hpp"

namespace manyview::testing {
namespace {

class Joins : public Files {
 protected:
  Cohort two(std::string_view a, std::string_view b) {
    return read({.views = {put("a.csv", a), put("b.csv", b)}});
  }
  Labels labels(std::string_view text, std::string_view view = "a\n0.5\n1.5\n2.5\n") {
    return read({.views = {put("a.csv", view)}, .labels = put("y.csv", text)}).info().labels;
  }
  std::string for_model(std::string_view text) {
    const ViewSchema clinic{"clinic", 3, {{"age"}, {"sex", {"F", "M"}}, {"site", {"1", "2"}}}};
    return dump(read({.views = {put("new.csv", text)}, .model = {clinic, {"other", 7}}}));
  }
};

TEST_F(Joins, KeepEverySampleInOrderOfFirstAppearance) {
  const Cohort data = two("id,a\n007,1\nP2,2\n", "sample,b\nP3,30\n007,10\n");
  EXPECT_EQ(dump(data, 0), "a / 007: 1 / P2: 2 / P3: -");
  EXPECT_EQ(dump(data, 1), "b / 007: 10 / P2: - / P3: 30");
}

TEST_F(Joins, IntegersAreIdsWhenTheTablesAgree) {
  EXPECT_EQ(dump(two("n,a\n5,1\n6,2\n", "n,b\n6,20\n7,30\n"), 1), "b / 5: - / 6: 20 / 7: 30");
  EXPECT_EQ(dump(two("n,a\n5,1\n6,2\n", "m,b\n6,20\n5,10\n"), 1), "b / 5: 10 / 6: 20");
  EXPECT_EQ(dump(two("5,.5\n6,.5\n", "6,2.5\n5,1.5\n"), 1), "/ 5: 1.5 / 6: 2.5");
  EXPECT_EQ(dump(two("n,a\n5,1\n6,2\n", "m,b\n8,20\n9,10\n"), 1), "m b / 1: 8 20 / 2: 9 10");
}

TEST_F(Joins, ATableOnItsSideIsTurned) {
  const Cohort data = two("gene,P2,P1\ng,2,1\nsex,M,F\n", "id,b\nP1,10\nP2,20\n");
  EXPECT_EQ(dump(data), "g sex / P2: 2 M / P1: 1 F");
  EXPECT_NE(heard.notes.find("a.csv has its samples in columns"), std::string::npos);
  expect_refused([&] { return two("gene,P2,P1\ng,2,1\nh,3,?\n", "id,b\nP1,10\nP2,20\n"); },
                 {"a.csv line 3", "'h'", "'P1'", "'?'"});
}

TEST_F(Joins, RowsWithoutIdsMatchByPosition) {
  EXPECT_EQ(dump(two("a,b\n.5,1\n,\n", "c\n1\n2\n")), "a b / 1: 0.5 1 / 2: - -");
  EXPECT_EQ(dump(two("a,b\n.5,1\n,\n.5,2\n,\n", "c\n1\n2\n")), "a b / 1: 0.5 1 / 2: 0.5 2");
  expect_refused([&] { return two("a\n1\n2\n3\n", "c\n1\n2\n"); }, {"a.csv has 3", "b.csv has 2"});
  put("a.csv", "id,a\nP1,1\nP2,2\n");
  put("b.csv", "id,b\nP2,2\nP1,1\n");
  expect_refused([&] { return read({.views = {"a.csv", "b.csv", put("c.csv", "c\n1\n2\n")}}); },
                 {"c.csv has no IDs", "order"});
}

TEST_F(Joins, IdsInALaterColumnAreNotPassedOver) {
  std::string text = "dose,mouse\n";
  for (int row = 0; row < 10; ++row) text += fmt::format("0.5,M{}\n", row);
  expect_cause([&] { return two(text, text); }, Cause::ids_in_later_column, {"a.csv", "'mouse'"});
  EXPECT_EQ(table(text, {.id_column = "mouse"}).id(9), "M9");
}

TEST_F(Joins, IdsThatDoNotMeetAreReported) {
  expect_refused([&] { return two("id,a\nP1,1\n", "id,b\nQ1,1\n"); }, {"no ID", "'P1'", "'Q1'"});
  EXPECT_EQ(dump(two("id,a\nP1,1\nT-02,2\n", "id,b\nt.2,2\nP1,1\n"), 1), "b / P1: 1 / T-02: 2");
  EXPECT_EQ(heard.warnings, "");
  (void)two("id,a\nP1,1\nP2,1\nP3,1\nP4,1\n", "id,b\nP1,1\nP2_T,1\nP3_T,1\nP4_T,1\n");
  EXPECT_NE(heard.warnings.find("it has 'P4_T', where that has 'P4'"), std::string::npos);
}

TEST_F(Joins, RepeatedLabelsMustAgree) {
  const std::string_view view = "id,a\nP1,1\nP2,2\n";
  EXPECT_EQ(labels("id,y\nP1,u\nP2,\nP1,u\nP2,v\n", view), (Labels{"u", "v"}));
  expect_refused([&] { return labels("id,y\nP1,u\nP2,v\nP1,v\n", view); }, {"'P1'", "'u' and 'v'"});
}

TEST_F(Joins, LabelsStayAsTheyCame) {
  EXPECT_EQ(labels("01\n-1\n1.50\n"), (Labels{"01", "-1", "1.50"}));
  EXPECT_EQ(labels("1.0e+00\nnan\n-2.0\n"), (Labels{"1", "", "-2"}));
  EXPECT_EQ(labels("stage\nstage I\nNA\nstage II\n"), (Labels{"stage I", "", "stage II"}));
  EXPECT_EQ(labels("low\n\nlow\n\n"), (Labels{"low", "", "low"}));
  const std::string_view view = "id,a\nP1,1\nP2,2\nP3,3\n";
  EXPECT_EQ(labels("P3,u\nP1,v\nP9,w\n", view), (Labels{"v", "", "u"}));
  EXPECT_EQ(labels("Outcomes\nmouse,type\nP3,u\nP1,v\n", view), (Labels{"v", "", "u"}));
  expect_cause([&] { return labels("id,y,z\nP1,u,v\n", view); }, Cause::several_label_columns,
               {"'y', 'z'"});
}

TEST_F(Joins, LabelAndGroupColumnsAreNoFeatures) {
  const Cohort data = read({.views = {put("a.csv", "id,y,a,site\nP1,u,1,7\nP2,v,2,7\n")},
                            .labels = "a.csv",
                            .label_column = "y",
                            .groups = "a.csv:site"});
  EXPECT_EQ(dump(data), "a / P1: 1 / P2: 2");
  EXPECT_EQ(data.info().labels, (Labels{"u", "v"}));
  EXPECT_EQ(data.info().groups, (Labels{"7", "7"}));
}

TEST_F(Joins, ALabelColumnIsFoundInAnotherCaseUnlessTwoFit) {
  const auto with = [&](std::string_view text) {
    return read({.views = {put("a.csv", text)}, .labels = "a.csv:stage"});
  };
  const Cohort data = with("id,STAGE,a\nP1,u,1\nP2,v,2\n");
  EXPECT_EQ(dump(data), "a / P1: 1 / P2: 2");
  EXPECT_EQ(data.info().labels, (Labels{"u", "v"}));
  EXPECT_EQ(with("id,STAGE,stage\nP1,1,u\nP2,2,v\n").info().labels, (Labels{"u", "v"}));
  EXPECT_THROW(with("id,STAGE,Stage\nP1,u,1\nP2,v,2\n"), InputError);
}

TEST_F(Joins, AModelSaysHowItsTableIsRead) {
  EXPECT_EQ(for_model("n,age,sex,site\n12,40,F,2.0\n"), "age sex site / 12: 40 F 2.0");
  EXPECT_EQ(for_model("age,sex,site\n40,,1\n"), "age sex site / 1: 40 - 1");
  EXPECT_EQ(for_model("age,sample,sex,site\n40,P1,F,1\n"), "age sex site / P1: 40 F 1");
  EXPECT_EQ(for_model("age,mouse,sex,site\n40,P1,F,1\n"), "age sex site / P1: 40 F 1");
  EXPECT_EQ(for_model("ID,AGE,Sex,SITE\nP1,40,F,1\n"), "age sex site / P1: 40 F 1");
  EXPECT_EQ(for_model("id,AGE,age,sex,site\nP1,9,40,F,1\n"), "age sex site / P1: 40 F 1");
  EXPECT_EQ(for_model("item,P1\nage,40\nsex,F\nsite,1\n"), "age sex site / P1: 40 F 1");
  EXPECT_EQ(for_model("12,40,F,1\n"), "age sex site / 12: 40 F 1");
  EXPECT_EQ(for_model("id,age,note\nP1,40,1\nP2,50,?\n"), "age / P1: 40 / P2: 50");
  expect_refused([&] { return for_model("id,age\nP1,old\n"); }, {"line 2", "'old'"});
}

}  // namespace
}  // namespace manyview::testing
