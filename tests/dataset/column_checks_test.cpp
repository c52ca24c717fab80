#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "manyview/cohort.hpp"
#include "support/expect.hpp"
#include "support/planted.hpp"

namespace manyview::dataset {
namespace {

using ::testing::HasSubstr;

constexpr std::size_t rows = 90;

std::string said_of(const Views& views, const SampleInfo& info = {}) {
  testing::Messages said;
  const Cohort cohort(views, info, said.run());
  return said.notes + said.warnings;
}

using Value = std::function<double(std::size_t row)>;

View column_of(const Value& value, const char* name = "x", std::size_t count = rows) {
  std::vector<float> values(count);
  for (std::size_t row = 0; row < count; ++row) values[row] = static_cast<float>(value(row));
  return {name, {count, 1, values}, {{name}}};
}

// The column stands between two of noise.
View among_noise(const Value& value, const char* name = "x") {
  Random random(1);
  std::vector<float> values;
  for (std::size_t row = 0; row < rows; ++row)
    values.insert(values.end(), {random.normal(), static_cast<float>(value(row)), random.normal()});
  return {"v", {rows, 3, values}, {{"a"}, {name}, {"b"}}};
}

std::string said_of(const Value& value, const SampleInfo& info = {}) {
  return said_of(Views{among_noise(value)}, info);
}

double noise(std::size_t row) { return Random(row).normal(); }

double scattered(std::size_t row) { return static_cast<double>(row * 37 % 59); }

Labels labels_of(const std::function<std::size_t(std::size_t)>& label) {
  Labels labels;
  for (std::size_t row = 0; row < rows; ++row) labels.push_back(std::to_string(label(row)));
  return labels;
}

TEST(Leaks, AColumnThatGivesTheClassIsNamedWhateverItsShape) {
  const SampleInfo three = testing::classes_of(labels_of([](auto row) { return row % 3; }));
  const auto leak = HasSubstr("alone gives the labels away");
  EXPECT_THAT(said_of([](auto row) { return 7 - row % 3; }, three), leak);
  EXPECT_THAT(said_of([](auto row) { return 9.0 * (row * 2 % 3) + noise(row); }, three), leak);
  EXPECT_EQ(said_of([](auto row) { return row % 3 == 0; }, three), "");
  EXPECT_EQ(said_of([](auto row) { return 2.0 * (row % 3) + noise(row); }, three), "");

  const SampleInfo two = testing::classes_of(labels_of([](auto row) { return row % 2; }));
  EXPECT_THAT(said_of([](auto row) { return row % 2 == 0 ? NAN : noise(row); }, two), leak);
  EXPECT_EQ(said_of([](auto row) { return row % 3 == 0 ? NAN : noise(row); }, two), "");
}

TEST(Leaks, WhereManyColumnsTellTheClassOnlyACopyIsNamed) {
  Views views;
  for (const char* name : {"a", "b", "c"})
    views.push_back(
        column_of([&](auto row) { return 20.0 * (row % 2) + noise(row + *name); }, name));
  const SampleInfo two = testing::classes_of(labels_of([](auto row) { return row % 2; }));
  EXPECT_EQ(said_of(views, two), "");
  views.push_back(column_of([](auto row) { return row % 2; }, "copy"));
  EXPECT_THAT(said_of(views, two), HasSubstr("'copy'"));
}

TEST(Leaks, AMeasurementAndBothSidesOfAFollowUpAreGuarded) {
  SampleInfo info{.task = "regress"};
  for (std::size_t row = 0; row < rows; ++row) info.values.push_back(std::exp(noise(row) / 2));
  EXPECT_THAT(said_of([](auto row) { return -noise(row); }, info), HasSubstr("the outcome away"));
  EXPECT_EQ(said_of([](auto row) { return noise(row) + noise(row + rows) / 3; }, info), "");

  info.task = "survival";
  info.statuses = labels_of([](auto row) { return row % 3 > 0; });
  const auto relapse = [&](auto row) { return info.values[row] * (row % 4 == 0 ? 0.8 : 1); };
  EXPECT_THAT(said_of(relapse, info), HasSubstr("the time of the event away"));
  const auto cause = [](auto row) { return row % 3 > 0 ? noise(row + rows) : NAN; };
  EXPECT_THAT(said_of(cause, info), HasSubstr("the status away"));
  const auto enrolled = [&](auto row) {
    return row % 3 == 0 ? info.values[row] : std::exp(noise(row + rows) / 2);
  };
  EXPECT_EQ(said_of(enrolled, info), "");
}

bool is_learnt(const Value& value, const char* name = "x") {
  const Cohort cohort({among_noise(value, name)});
  std::array<float, 3> given{}, learnt{};
  cohort.views()[0].values.read_row(5, given);
  cohort.measurements()[0].values.read_row(5, learnt);
  EXPECT_EQ(given[1], static_cast<float>(value(5)));
  EXPECT_EQ(given[2], learnt[2]);
  return learnt[1] == given[1];
}

TEST(ColumnChecks, IdentifiersAreNotLearnt) {
  EXPECT_THAT(said_of([](auto row) { return row + 1; }), HasSubstr("is not learnt: 'x'"));
  EXPECT_FALSE(is_learnt([](auto row) { return 500.0 - row; }));
  EXPECT_FALSE(is_learnt([](auto row) { return 1000 + row * 37 % 101; }));
  EXPECT_FALSE(is_learnt([](auto row) { return 1.7e9 + 500.0 * row * row; }));
  EXPECT_FALSE(is_learnt([](auto row) { return 20200101 + row % 12 * 100 + row * 7 % 27; }));
  EXPECT_FALSE(is_learnt([](auto row) { return row / 3 * 7919 % 100'003; }, "PatientID"));
}

TEST(ColumnChecks, MeasurementsThatResembleIdentifiersAreLearnt) {
  EXPECT_TRUE(is_learnt([](auto row) { return std::sqrt(row + 1); }));
  EXPECT_TRUE(is_learnt([](auto row) { return row / 30; }, "site_id"));
  EXPECT_TRUE(is_learnt([](auto row) { return row * 7919 % 100'003; }, "lipid"));
  EXPECT_TRUE(is_learnt([](auto row) { return std::round(60 + 15 * noise(row)); }));
  EXPECT_TRUE(is_learnt([](auto row) { return 500 - 2.5 * row; }));
  EXPECT_THAT(said_of([](auto row) { return 500 - 2.5 * row; }), HasSubstr("counts the rows"));
  EXPECT_THAT(said_of(Views{column_of([](auto row) { return row; })}),
              HasSubstr("counts the rows"));
}

TEST(ColumnChecks, ASpreadThatFloatsLoseIsNamed) {
  EXPECT_THAT(said_of([](auto row) { return 5e8 + scattered(row); }), HasSubstr("32 bits"));
  EXPECT_EQ(said_of([](auto row) { return 5e4 + scattered(row); }), "");
  EXPECT_EQ(said_of([](auto) { return 3; }), "");
}

TEST(ColumnChecks, ZerosFarBelowTheRestAreNamedButNotThoseOfCounts) {
  EXPECT_THAT(said_of([](auto row) { return row % 4 == 0 ? 0 : 20 + scattered(row) / 10; }),
              HasSubstr("0 lies far below"));
  EXPECT_EQ(said_of(scattered), "");
  EXPECT_EQ(said_of([](auto row) { return 255 * (row % 2); }), "");
}

// Among many columns and few rows, some match a rare class by chance.
TEST(ColumnChecks, NoiseGetsNoWarning) {
  constexpr std::size_t width = 5000;
  std::mt19937 random(1);
  std::vector<float> values(rows * width);
  for (float& x : values) x = random() % 60 == 0 ? 1 : 0;
  const Labels labels = labels_of([](std::size_t row) { return row == 7 ? 1 : 0; });
  EXPECT_EQ(said_of(Views{{"v", {rows, width, values}}}, {.labels = labels}), "");
}

SampleInfo followed(const Value& time, const char* name = "died") {
  SampleInfo info{.task = "survival", .statuses = labels_of([](auto row) { return row % 2; })};
  for (std::size_t row = 0; row < rows; ++row) info.values.push_back(time(row));
  info.status_name = name;
  return info;
}

TEST(OutcomeChecks, FollowUpThatWouldBeMisreadIsRefused) {
  const auto said = [](const SampleInfo& info) {
    return said_of([](auto row) { return noise(row); }, info);
  };
  EXPECT_EQ(said(followed([](auto row) { return row % 5 == 0 ? NAN : scattered(row); })), "");
  testing::expect_refused(
      [&] { return said(followed([](auto row) { return row % 2 == 0 ? NAN : scattered(row); })); },
      {"45 of the 45 samples without an event have no time"});
  SampleInfo info = followed(scattered, "CNSR");
  testing::expect_refused([&] { return said(info); }, {"'CNSR'"});
  info.event_value = "0";
  EXPECT_EQ(said(info), "");
  info.event_value.clear();
  for (std::string& status : info.statuses) status = status == "1" ? "dead" : "alive";
  EXPECT_EQ(said(info), "");
}

TEST(OutcomeChecks, CodesAndMeasurementsAmongOutcomesAreNamed) {
  const auto said = [](const char* task, const Labels& labels) {
    return said_of([](auto row) { return noise(row + rows); }, {.task = task, .labels = labels});
  };
  Labels ages = labels_of([](auto row) { return std::lround(60 + 9 * noise(row)); });
  EXPECT_EQ(said("regress", ages), "");
  testing::expect_refused([&] { return said("classify", ages); }, {"look like a measurement"});
  EXPECT_EQ(said("classify", labels_of([](auto row) { return row % 15; })), "");
  ages[3] = ages[40] = "300";
  EXPECT_THAT(said("regress", ages), HasSubstr("2 samples is 300"));
  Labels types = testing::planted_labels(rows);
  std::ranges::replace(types, "c", "Unknown");
  EXPECT_THAT(said("classify", types), HasSubstr("'Unknown' is learnt as a class"));
}

}  // namespace
}  // namespace manyview::dataset
