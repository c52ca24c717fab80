#include "manyview/audit.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "base/rows.hpp"
#include "dataset/schema.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

using ::testing::Contains;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

struct Design {
  std::size_t rows = 200;
  float shared = 1;  // the strength of the factors that all views measure
  bool heavy_tails = false;
  std::uint64_t seed = 0;
};

// Three views of twelve factors. The first factor is the class: the row's number modulo 2.
Views cohort(const Design& design) {
  constexpr std::size_t factors = 12, width = 30;
  Views views;
  for (const char* name : {"rna", "protein", "lipids"}) {
    Random noise = Random(design.seed).fork(views.size());
    std::vector<float> cells;
    for (std::size_t row = 0; row < design.rows; ++row) {
      for (std::size_t column = 0; column < width; ++column) {
        Random own = Random(design.seed + 1000).fork(row),
               loadings = Random(views.size()).fork(column);
        float cell = noise.normal() * (design.heavy_tails ? std::exp(0.7F * noise.normal()) : 1);
        cell += design.shared * loadings.normal() * (row % 2 == 0 ? -1.0F : 1.0F);
        for (std::size_t k = 1; k < factors; ++k)
          cell += design.shared * 0.5F * own.normal() * loadings.normal();
        cells.push_back(cell);
      }
    }
    views.push_back({name, Matrix(design.rows, width, std::move(cells))});
  }
  return views;
}

template <class Change>
void change_rows(View& view, const Change& change) {
  Rows rows = row_range(0, view.values.rows());
  change(rows);
  view.values = view.values.select_rows(rows);
}

template <class Change>
void change_cells(View& view, const Change& change) {
  view.values =
      Matrix::generate(view.values.rows(), view.values.cols(),
                       [values = view.values, change](std::size_t row, std::span<float> out) {
                         values.read_row(row, out);
                         for (float& cell : out.first(values.cols())) cell = change(row, cell);
                       });
}

template <class Number>
Labels texts(std::size_t rows, const Number& number) {
  Labels all;
  for (std::size_t row = 0; row < rows; ++row) all.push_back(std::to_string(number(row)));
  return all;
}

Rows flagged(const Audit& found) {
  Rows rows = row_range(0, found.samples.size());
  std::erase_if(rows, [&](std::size_t row) {
    const SampleAudit& sample = found.samples[row];
    return !sample.duplicate_of &&
           std::max({sample.mismatch, sample.outlier, sample.label_doubt.value_or(0)}) <= 0.5;
  });
  return rows;
}

auto says(const char* words) { return Contains(Field(&AuditFinding::text, HasSubstr(words))); }

TEST(Audit, NamesASwappedViewAndWhoseItIs) {
  Views views = cohort({});
  change_rows(views[1], [](Rows& rows) { std::swap(rows[3], rows[51]); });
  change_rows(views[2], [](Rows& rows) { std::fill_n(rows.begin() + 40, 60, Matrix::absent); });
  const Audit found = audit({views, {.ids = texts(200, [](auto row) { return 1000 + row; })}});
  EXPECT_EQ(flagged(found), (Rows{3, 51}));
  EXPECT_EQ(found.samples[3].mismatch_view, "protein");
  EXPECT_EQ(found.samples[3].belongs_to, 51);
  EXPECT_THAT(found.findings, says("It fits '1051'"));
  EXPECT_GT(found.views[1].detection_rate, 0.9);
  EXPECT_EQ(found.overlap[1].views, (Labels{"rna", "protein"}));
  EXPECT_EQ(found.overlap[1].rows, 60);
}

TEST(Audit, FlagsAtMostOneInTwoHundredOfCleanRowsOrOfNoise) {
  for (const float shared : {0.0F, 0.25F, 1.0F}) {
    std::size_t count = 0;
    for (std::uint64_t seed = 0; seed < 6; ++seed)
      count +=
          flagged(audit(cohort({.shared = shared, .heavy_tails = seed % 2 == 1, .seed = seed})))
              .size();
    EXPECT_LE(count, 6) << shared;
  }
}

TEST(Audit, SaysWhenTheViewsShareTooLittle) {
  const Audit found =
      audit({cohort({.shared = 0}), {.labels = texts(200, [](auto row) { return row % 2; })}});
  EXPECT_THAT(found.findings, IsEmpty());
  EXPECT_THAT(found.unchecked, Contains(HasSubstr("'rna': it shares too little")));
  EXPECT_THAT(found.unchecked, Contains(HasSubstr("Wrong labels")));
}

TEST(Audit, FindsATableThatCameApartFromItsIds) {
  const auto with = [](const auto& change) {
    Views views = cohort({});
    change_rows(views[2], change);
    return audit({views, {.ids = texts(200, [](auto row) { return row; })}}).findings;
  };
  const auto shifted = with([](Rows& rows) { std::ranges::rotate(rows, rows.begin() + 1); });
  EXPECT_THAT(
      shifted.front().text,
      HasSubstr("'lipids' fit the other views far better when they are moved down by one row"));
  EXPECT_THAT(with([](Rows& rows) {
                std::ranges::sort(rows, {}, [](auto row) { return std::to_string(row); });
              }),
              says("sorted"));
  EXPECT_THAT(with([](Rows& rows) { Random(0).shuffle(rows); }), says("'lipids' shares nothing"));
}

TEST(Audit, DoubtsAWrongLabelAndNamesTheLikelierOne) {
  Labels labels = texts(200, [](auto row) { return row % 2; });
  labels[7] = "0";
  labels[8] = "";
  const Audit found = audit({cohort({}), {.labels = labels}});
  EXPECT_EQ(flagged(found), Rows{7});
  EXPECT_EQ(found.samples[7].likely_label, "1");
  EXPECT_FALSE(found.samples[8].label_doubt);
}

TEST(Audit, FindsOutliersButNoRareClass) {
  Views views = cohort({});
  change_cells(views[0], [](auto row, float cell) { return row == 9 ? 100 * cell : cell; });
  for (View& view : views)
    change_cells(view, [](auto row, float cell) { return row >= 192 ? cell + 9 : cell; });
  const Audit found = audit(views);
  EXPECT_EQ(flagged(found), Rows{9});
  EXPECT_EQ(found.samples[9].outlier_view, "rna");
}

TEST(Audit, FindsANearCopyUnlessItIsOfTheSamePatient) {
  Views views = cohort({});
  for (View& view : views) {
    change_rows(view, [](Rows& rows) { rows[120] = 20; });
    change_cells(
        view, [](auto row, float cell) { return row == 120 ? std::round(10 * cell) / 10 : cell; });
  }
  const Audit found = audit(views);
  EXPECT_EQ(flagged(found), (Rows{20, 120}));
  EXPECT_EQ(found.samples[120].duplicate_of, 20);
  EXPECT_THAT(flagged(audit({views, {.groups = texts(200, [](auto row) { return row % 100; })}})),
              IsEmpty());
}

TEST(Audit, RowsOfFlagsThatAreEqualByChanceAreNoDuplicates) {
  Views flags{cohort({.shared = 0})[0]};
  change_cells(flags[0], [](auto, float cell) { return cell > 1.7F ? 1.0F : 0.0F; });
  const Audit found = audit(flags);
  EXPECT_TRUE(std::ranges::none_of(found.samples,
                                   [](const auto& sample) { return !!sample.duplicate_of; }));
  EXPECT_THAT(found.unchecked, Contains(HasSubstr("equal by chance")));
}

TEST(Audit, MeasuresBatchesAndWhatGivesTheLabelAway) {
  Views views = cohort({});
  change_cells(views[0], [](auto row, float cell) { return row < 100 ? cell + 4 : cell; });
  const Labels labels = texts(200, [](auto row) { return row % 2; });
  const Audit mixed =
      audit({views, {.labels = labels, .batches = texts(200, [](auto row) { return row / 100; })}});
  EXPECT_NEAR(mixed.views[0].batch_variance.value(), 0.47, 0.1);  // 4 of 4 + 4.75
  EXPECT_LT(mixed.views[1].batch_variance.value(), 0.02);
  EXPECT_THAT(mixed.findings, Not(says("of the label")));
  change_rows(views[2], [](Rows& rows) {
    for (std::size_t row = 0; row < 150; row += 2) rows[row] = Matrix::absent;
  });
  const Audit confounded = audit({views, {.labels = labels, .batches = labels}});
  EXPECT_THAT(confounded.findings.front().text, HasSubstr("No evaluation can part the two"));
  EXPECT_THAT(confounded.findings, says("Whether a sample has 'lipids'"));
}

TEST(Audit, DoesWhatItCanWithOneViewTenRowsOrNoOverlap) {
  EXPECT_THAT(audit(Views{cohort({})[0]}).unchecked, Contains(HasSubstr("second view")));
  for (const std::size_t rows : {2, 10}) {
    const Audit found =
        audit({cohort({.rows = rows}), {.labels = texts(rows, [](auto row) { return row % 2; })}});
    EXPECT_THAT(found.unchecked, Contains(HasSubstr("fewer than 20 samples")));
    EXPECT_THAT(flagged(found), IsEmpty());
  }
  Views apart = cohort({});
  apart.pop_back();
  change_rows(apart[0], [](Rows& rows) { std::fill_n(rows.begin(), 100, Matrix::absent); });
  change_rows(apart[1], [](Rows& rows) { std::fill_n(rows.begin() + 100, 100, Matrix::absent); });
  EXPECT_EQ(audit(apart).unchecked.size(), 2);
  EXPECT_THAT(flagged(audit({cohort({}), {.groups = Labels(200, "one site")}})), IsEmpty());
  expect_refused([&] { return audit({apart, {.batches = {"a"}}}); }, {"1 batches", "200 rows"});
}

TEST(Audit, IgnoresThreads) {
  const auto scores = [](std::size_t threads) {
    std::vector<double> all;
    for (const SampleAudit& sample : audit(cohort({.rows = 60}), {}, {threads}).samples)
      all.insert(all.end(), {sample.mismatch, sample.outlier});
    return all;
  };
  EXPECT_EQ(scores(1), scores(3));
}

}  // namespace
}  // namespace manyview::testing
