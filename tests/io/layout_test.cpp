// Tables with more than numbers in them.
#include <gmock/gmock.h>

#include "files.hpp"

namespace manyview::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Layouts : public Files {
 protected:
  Cohort labelled(std::string_view text, const io::TableOptions& options = {}) {
    return read({.views = {put("t.csv", text)},
                 .labels = put("y.csv", "id,y\nP-1,u\nP-2,v\n"),
                 .tables = {{"", options}}});
  }
};

TEST_F(Layouts, AnnotationIsNoSample) {
  for (const std::string_view text : {
           "Hugo_Symbol,Entrez_Gene_Id,P-1,P-2\ng,7157,1,2\nh,672,3,4\n",
           ("Geneid\tChr\tStart\tEnd\tStrand\tLength\tP-1\tP-2\ng\t1;1\t5;9\t7;12\t+;+\t7\t1\t2\n"
            "h\t2\t5\t7\t-\t3\t3\t4\n"),
           "#1.2\n2\t2\nName\tDescription\tP-1\tP-2\ng\ta kinase\t1\t2\nh\t\t3\t4\n",
           "#OTU ID\tP-1\tP-2\ttaxonomy\ng\t1\t2\tk__A; p__B\nh\t3\t4\tk__A; p__C\n",
           ",symbol,P-1,P-2\n0,g,1,2\n1,h,3,4\n",
           "CHR\tSNP\tPOS\tALT\tP-1\tP-2\n1\tg\t5\tA\t1\t2\n1\th\t9\tA\t3\t4\n",
           "P-1,P-2,band,Hugo_Symbol\n1,2,1p36,g\n3,4,2q11,h\n",
           "gene,P-1,P-2\n,mg,mg\ng,1,2\nh,3,4\n",
           "gene,P-1,P-2,\ng,1,2,\nh,3,4,\n",
       }) {
    SCOPED_TRACE(text);
    EXPECT_EQ(dump(labelled(text)), "g h / P-1: 1 3 / P-2: 2 4");
  }
  EXPECT_THAT(heard.notes, HasSubstr("describe the features: 'Entrez_Gene_Id'"));
  EXPECT_EQ(dump(labelled("Entrez_Gene_Id,P-1,P-2\n7,1,2\n7,3,4\n")),
            "7 7.1 / P-1: 1 3 / P-2: 2 4");
  (void)labelled("gene,P-1,P-2\ng,1,2\nTotal,1,2\n");
  EXPECT_THAT(heard.warnings, HasSubstr("line 3: 'Total'"));
  EXPECT_EQ(labelled("gene,p-2,p-1\ng,1,2\n").info().labels, (Labels{"v", "u"}));
  EXPECT_EQ(dump(labelled("item,P-1,P-2\nsex,F,M\nstage,I,II\nage,,4\n")),
            "sex stage age / P-1: F I - / P-2: M II 4");
}

TEST_F(Layouts, AModelFindsItsFeaturesBesideRowNumbers) {
  const ViewSchema model{"t", 2, {{"g"}, {"h"}}};
  EXPECT_EQ(dump(read({.views = {put("t.csv", ",symbol,P1\n0,h,1\n1,g,3\n")}, .model = {model}})),
            "h g / P1: 1 3");
}

TEST_F(Layouts, RepeatedAndEmptyNamesAreMadeDistinct) {
  EXPECT_EQ(dump(table("id,a,a,,a.1,a\nP1,1,2,3,4,5\n")), "a a.2 column4 a.1 a.3 / P1: 1 2 3 4 5");
  EXPECT_THAT(heard.notes, HasSubstr("'a.2', 'a.3'"));
  EXPECT_EQ(dump(labelled("gene,P-1,P-2\ng,1,2\n,3,4\ng,5,6\n")),
            "g row2 g.1 / P-1: 1 3 5 / P-2: 2 4 6");
}

TEST_F(Layouts, ALongBlockOfCommentsIsPassedOver) {
  std::string text;
  for (int line = 0; line < 3000; ++line) text += "!note, " + std::string(500, 'x') + "\n";
  EXPECT_EQ(dump(table(text + "id\ta\nP1\t1\n")), "a / P1: 1");
}

TEST_F(Layouts, MissingAndCensoredCells) {
  EXPECT_EQ(
      dump(table("id,a,b\nP1,<LOD,[Unknown]\nP2,0.4,Unknown\nP3,< 0.1,not available\nP4,>9,x\n")),
      "a b / P1: 0.4 - / P2: 0.4 Unknown / P3: 0.4 - / P4: 9 x");
  EXPECT_THAT(heard.notes, HasSubstr("2 cells such as '<LOD'"));
  EXPECT_THAT(heard.notes, HasSubstr("2 cells such as '[Unknown]'"));
  EXPECT_EQ(dump(table("id,age\nP1,<50\nP2,>=50\n")), "age / P1: <50 / P2: >=50");
  EXPECT_EQ(dump(table("id;a;b\nP1;-200,0;?\nP2;1,5;2\n", {.missing = {"-200", "?"}})),
            "a b / P1: - - / P2: 1.5 2");
  const ViewSchema model{"t", 1, {{"a"}}, {0.25}};
  EXPECT_EQ(dump(read({.views = {put("t.csv", "id,a\nP1,<LOD\nP2,3\n")}, .model = {model}})),
            "a / P1: 0.25 / P2: 3");
}

TEST_F(Layouts, ANumberForMissingValuesSparesTheLabels) {
  io::Request request{.views = {put("t.csv", "id,a\nP1,0\nP2,1\nP3,2\nP4,3\n")},
                      .labels = put("y.csv", "id,y\nP1,0\nP2,?\nP3,[Not Available]\nP4,9\n"),
                      .tables = {{"", {.missing = {"0", "?"}}}, {"labels", {.missing = {"9"}}}}};
  const Cohort data = read(request);
  EXPECT_EQ(dump(data), "a / P1: - / P2: 1 / P3: 2 / P4: 3");
  EXPECT_EQ(data.info().labels, (Labels{"0", "", "", ""}));
  EXPECT_THAT(heard.notes, HasSubstr("3 of the labels"));
}

TEST_F(Layouts, ColumnsArePickedByNameOrGlob) {
  const std::string_view text = "id,g1,g2,x[1],notes\nP1,1,2,3,5 mg\nP2,4,5,6,7\n";
  EXPECT_EQ(dump(table(text, {.keep_columns = {"g*"}})), "g1 g2 / P1: 1 2 / P2: 4 5");
  EXPECT_EQ(dump(table(text, {.keep_columns = {"[a-h][!1]"}})), "g2 / P1: 2 / P2: 5");
  EXPECT_EQ(dump(table(text, {.keep_columns = {"*\\[*]"}})), "x[1] / P1: 3 / P2: 6");
  EXPECT_EQ(dump(table(text, {.keep_columns = {"x[1]"}})), "x[1] / P1: 3 / P2: 6");
  EXPECT_EQ(dump(table(text, {.drop_columns = {"id", "g?", "notes"}})), "x[1] / P1: 3 / P2: 6");
  EXPECT_EQ(dump(table("a,b\n.5,1\n", {.drop_columns = {"a"}})), "b / 1: 1");
  EXPECT_EQ(dump(table(".5,1,2\n", {.drop_columns = {"column2"}})), "/ 1: 0.5 2");
  EXPECT_EQ(dump(labelled("gene,QC,P-1,P-2\ng,0,1,2\n", {.keep_columns = {"P*"}})),
            "g / P-1: 1 / P-2: 2");
  expect_refused([&] { return table(text, {.drop_columns = {"notes", "g3"}}); }, {"'g3' to drop"});
  EXPECT_EQ(dump(table(text, {.keep_columns = {"G1"}})), "g1 / P1: 1 / P2: 4");
  expect_cause([&] { return table(text, {.keep_columns = {"h*"}}); }, Cause::no_column_kept,
               {"'g1'"});
  EXPECT_EQ(dump(table("n,IID,a\n0,P1,1\n0,P2,2\n", {.keep_columns = {"a"}})), "a / P1: 1 / P2: 2");
}

TEST_F(Layouts, ALongTableIsSpreadOut) {
  const std::string text = "id,assay,arm,x\nP1,g,u,1\nP2,g,v,<LOD\nP2,h,v,4\nP1,h,u,3\nP3,h,u,5\n";
  const io::TableOptions options{.long_columns = io::LongColumns{"id", "assay", "x"}};
  const Cohort data =
      read({.views = {put("t.csv", text)}, .labels = "t.csv:arm", .tables = {{"", options}}});
  EXPECT_EQ(dump(data), "g h / P1: 1 3 / P2: 1 4 / P3: - 5");
  EXPECT_EQ(data.info().labels, (Labels{"u", "v", "u"}));
  EXPECT_EQ(dump(table(",id,assay,x\n0,P1,g,7\n", options)), "g / P1: 7");
  expect_cause([&] { return table(text + "P3,g,u,6\n"); }, Cause::long_table, {"6 rows for 3"});
  expect_cause([&] { return table(text + "P1,h,u,6\n", options); }, Cause::repeated_long_cell,
               {"lines 5 and 7", "'h'", "'P1'"});
  expect_refused([&] { return table(text + "P3,g,u,?\n", options); }, {"'P3'", "'g'", "'?'"});
  expect_refused([&] { return table("id,assay,x\nP1,g,1\nP2,h,1\n", options); },
                 {"list it with 0"});
  expect_refused([&] { return table("id,a\nP1,1\n", options); }, {"'assay'", "long table"});
}

TEST_F(Layouts, LabelsMayBeARow) {
  put("t.csv",
      "!tissue,skin,lung\n!traits,age: 4,grade: b\n!traits,grade: a,age: 5\n"
      "Sample,P1,P2\nClass,01,02\ng,1,2\n");
  const Cohort data = read({.views = {"t.csv"}, .labels = "t.csv:Class"});
  EXPECT_EQ(dump(data), "g / P1: 1 / P2: 2");
  EXPECT_EQ(data.info().labels, (Labels{"01", "02"}));
  EXPECT_EQ(read({.views = {"t.csv"}, .labels = "t.csv:grade"}).info().labels, (Labels{"a", "b"}));
  EXPECT_EQ(read({.views = {"t.csv"}, .labels = "t.csv:tissue"}).info().labels,
            (Labels{"skin", "lung"}));
  put("t.csv", "id,a\nP1,1\nP2,2\nP3,3\nP4,4\n");
  for (const char* text : {"u,v,u,w\n", "P4,P3,P2,P1\nw,u,v,u\n", "id,P1,P2,P3,P4\ny,u,v,u,w\n"}) {
    EXPECT_EQ(read({.views = {"t.csv"}, .labels = put("y.csv", text)}).info().labels,
              (Labels{"u", "v", "u", "w"}))
        << text;
  }
}

TEST_F(Layouts, CodesInARowStayText) {
  EXPECT_EQ(dump(labelled("item,P-1,P-2\ncode,250.1,250.10\n", {.text_columns = {"code"}})),
            "code / P-1: 250.1 / P-2: 250.10");
}

TEST_F(Layouts, IdsThatDifferInPunctuationAreJoined) {
  EXPECT_EQ(labelled("id,a\nP.2,1\nP.1,2\n").info().labels, (Labels{"v", "u"}));
  EXPECT_THAT(heard.notes, HasSubstr("'P-1' and 'P.1'"));
  EXPECT_EQ(labelled("gene,P.2,P.1\ng,1,2\n").info().labels, (Labels{"v", "u"}));
  EXPECT_EQ(labelled("id,a\nP.1,1\nP_1,2\nP-2,3\n").info().labels, (Labels{"", "", "v"}));
  EXPECT_EQ(read({.views = {put("a.csv", "id,a\nS,0\nS1-12,1\nT+,1\n"),
                            put("b.csv", "id,b\nS,0\nS11-2,1\nT-,1\n")}})
                .size(),
            5);
}

TEST_F(Layouts, APatternCutsTheIds) {
  const std::string_view text = "gene,bam/P-1.bam,bam/P-2.bam\ng,1,2\n";
  expect_cause([&] { return labelled(text); }, Cause::ids_within_ids, {"'bam/P-1.bam' has 'P-1'"});
  EXPECT_EQ(dump(labelled(text, {.id_pattern = "/(.*)\\.bam"})), "g / P-1: 1 / P-2: 2");
  expect_refused([&] { return table("id,a\nP1-T,1\nP1-N,2\n", {.id_pattern = "^.."}); },
                 {"'P1-T' and 'P1-N'"});
  expect_refused([&] { return table("id,a\nP1,1\n", {.id_pattern = "Q"}); }, {"matches no ID"});
  EXPECT_EQ(table("id,a\nP1-T,1\npool,2\n", {.id_pattern = "P."}).info().ids,
            (Labels{"P1", "pool"}));
  EXPECT_THAT(heard.warnings, HasSubstr("'pool'"));
}

TEST_F(Layouts, TheIdsThatOtherTablesHaveAreNotPassedOver) {
  expect_cause([&] { return labelled("FID,IID,a\nF1,P-1,1\nF2,P-2,2\n"); },
               Cause::ids_in_later_column, {"'IID'"});
  expect_cause([&] { return labelled(",mouse,a\n1,P-2,1\n2,P-1,2\n"); }, Cause::ids_in_later_column,
               {"'mouse'"});
  expect_cause([&] { return labelled(",a\n1,5\n2,6\n"); }, Cause::no_shared_id, {"'1'"});
  expect_cause([&] { return labelled("gene,raw P-1,raw P-2,log P-1,log P-2\ng,1,2,3,4\n"); },
               Cause::ids_within_ids, {"'raw P-1'", "'log P-1'"});
}

TEST_F(Layouts, ADoubtfulOrientationIsMentioned) {
  const std::string row = ",1,2,3,4,5,6\n";
  (void)table("id,g1,g2,g3,g4,g5,g6\nP001" + row + "P002" + row);
  (void)table("id,cg001,cg002,cg003,cg004,cg005,cg006\nann" + row + "bob" + row);
  (void)labelled("id,GSM101,GSM102,GSM103,GSM104,GSM105,GSM106\nP-1" + row + "P-2" + row);
  EXPECT_THAT(heard.notes + heard.warnings, Not(HasSubstr("transpose")));
  (void)table("sample,GSM101,GSM102,GSM103,GSM104,GSM105,GSM106\nTP53" + row + "EGFR" + row);
  EXPECT_THAT(heard.notes, HasSubstr("'GSM106'"));
  (void)table("Hugo_Symbol,ann,bob\nTP53,1,2\n");
  EXPECT_THAT(heard.warnings, HasSubstr("'bob'"));
}

}  // namespace
}  // namespace manyview::testing
