#include "base/names.hpp"

#include <gtest/gtest.h>

namespace manyview {
namespace {

using Texts = std::vector<std::string>;
using Places = std::vector<std::size_t>;

Texts unified(Texts texts) {
  unify_spellings(texts);
  return texts;
}

TEST(Names, MatchAcrossTheHabitsOfPrograms) {
  for (const Texts& pair : std::vector<Texts>{{"HLA-A", "HLA.A"},
                                              {"007", "7"},
                                              {"P-01", "p1"},
                                              {"Sample ID", "sample_id"},
                                              {"ENSG00000141510.17", "ENSG00000141510"},
                                              {"Z\u00dcrich", "Zu\u0308rich"}})
    EXPECT_EQ(find_name(pair[0], Texts{"other", pair[1]}), 1U) << pair[0];
}

TEST(Names, StayApartWhereTheMeaningDiffers) {
  for (const Texts& pair : std::vector<Texts>{{"ER+", "ER-"},
                                              {"ER-", "ER"},
                                              {"1-12", "11-2"},
                                              {"-1", "1"},
                                              {"1.05", "1.5"},
                                              {"I/II", "III"},
                                              {"P7.1", "P7"},
                                              {"<50", ">50"},
                                              {"?", "*"}})
    EXPECT_FALSE(find_name(pair[0], Texts{pair[1]})) << pair[0];
}

TEST(Names, PairExactlyFirstAndOnlyOneToOne) {
  EXPECT_EQ(match_names(Texts{"cd4", "CD4"}, Texts{"CD4", "Cd4"}), (Places{1, 0}));
  EXPECT_EQ(match_names(Texts{"a-1", "a_1"}, Texts{"a.1"}), (Places{no_match, no_match}));
  EXPECT_FALSE(find_name("a.1", Texts{"a-1", "a_1"}));
}

TEST(Names, OneColumnTakesItsCommonestSpellingButGenotypesKeepTheirs) {
  EXPECT_EQ(unified({"High", "high", "High", "low", ""}),
            (Texts{"High", "High", "High", "low", ""}));
  EXPECT_EQ(unified({"stage\u00a0 II", "stage II", "stage II"}), Texts(3, "stage II"));
  for (const Texts& kept : {Texts{"AA", "Aa", "aa"}, Texts{"A", "a"}, Texts{"1-2", "1.2"}})
    EXPECT_EQ(unified(kept), kept);
}

}  // namespace
}  // namespace manyview
