#include "dataset/column_checks.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

namespace manyview::dataset {
namespace {

using ::testing::HasSubstr;

constexpr std::size_t rows = 90;

std::string said_of(const View& view, const Labels& labels = {}) {
  std::string text;
  for (const Diagnostic& diagnostic : check_columns(view, labels, "v")) text += diagnostic.text;
  return text;
}

std::string said_of(const std::function<double(std::size_t)>& value, const Labels& labels = {}) {
  std::vector<float> values(rows);
  for (std::size_t row = 0; row < rows; ++row) values[row] = static_cast<float>(value(row));
  return said_of(View{"v", {rows, 1, values}, {{"x"}}}, labels);
}

double scattered(std::size_t row) { return static_cast<double>(row * 37 % 89); }

Labels labels_of(const std::function<std::size_t(std::size_t)>& label) {
  Labels labels;
  for (std::size_t row = 0; row < rows; ++row) labels.push_back(std::to_string(label(row)));
  return labels;
}

TEST(ColumnChecks, ACopyOfTheLabelsIsNamed) {
  const Labels classes = labels_of([](std::size_t row) { return row % 3; });
  EXPECT_THAT(said_of([](auto row) { return 7 - row % 3; }, classes),
              HasSubstr("copies the labels"));
  EXPECT_EQ(said_of([](auto row) { return row % 3 == 0; }, classes), "");
  const Labels amounts = labels_of([](std::size_t row) { return row * 37 % 89; });
  EXPECT_THAT(said_of(scattered, amounts), HasSubstr("copies the labels"));
  EXPECT_EQ(said_of([](auto row) { return row * 11 % 89; }, amounts), "");
}

TEST(ColumnChecks, CountersAndClocksAreNamedButNotASortedMeasurement) {
  EXPECT_THAT(said_of([](auto row) { return 500 - 2.5 * row; }), HasSubstr("counts the rows"));
  EXPECT_THAT(said_of([](auto row) { return 1.7e9 + row * row; }), HasSubstr("counts the rows"));
  EXPECT_EQ(said_of([](auto row) { return std::sqrt(row + 1); }), "");
  EXPECT_EQ(said_of([](auto row) { return row / 30; }), "");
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

TEST(ColumnChecks, OneLevelInTwoSpellingsIsNamed) {
  const auto said = [](const char* one, const char* other) {
    return said_of(View{"v", {1, 1, {0}}, {{"x", {one, other}}}});
  };
  EXPECT_THAT(said("Female", "female"), HasSubstr("'Female' and 'female'"));
  EXPECT_NE(said("stage II", "stage\u00a0 II"), "");
  EXPECT_NE(said("Z\u00dcrich", "Zu\u0308rich"), "");
  EXPECT_EQ(said("Z\u00fcrich", "Zurich"), "");
  EXPECT_EQ(said("ER+", "ER-"), "");
}

// Among many columns and few rows, some match a rare class by chance.
TEST(ColumnChecks, NoiseGetsNoWarning) {
  constexpr std::size_t width = 5000;
  std::mt19937 random(1);
  std::vector<float> values(rows * width);
  for (float& x : values) x = random() % 60 == 0 ? 1 : 0;
  const Labels labels = labels_of([](std::size_t row) { return row == 7 ? 1 : 0; });
  EXPECT_EQ(said_of(View{"v", {rows, width, values}}, labels), "");
}

}  // namespace
}  // namespace manyview::dataset
