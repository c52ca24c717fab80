#include <algorithm>

#include "base/rows.hpp"
#include "cohort.hpp"
#include "manyview/model_file.hpp"
#include "support/expect.hpp"

namespace manyview::testing {
namespace {

// Each view tells the class, and also shows four traits of the sample itself. In a row that
// `fails`, the first view has traits of its own.
Views related_views(std::size_t rows, std::size_t count, std::uint64_t seed,
                    std::size_t failing_every = SIZE_MAX) {
  const Matrix traits = planted_view("", rows + 1, 4, 0, Random(seed)).values;
  Views views;
  for (std::size_t v = 0; v < count; ++v) {
    const Matrix own = planted_view("", rows, 7, 2.5F, Random(seed).fork(v)).values;
    std::vector<float> values;
    for (std::size_t row = 0; row < rows; ++row) {
      values.insert(values.end(), own.row(row).begin(), own.row(row).end());
      const float sign = v == 0 && (row + 1) % failing_every == 0 ? -1 : 1;
      for (std::size_t i = 0; i < 4; ++i) values[7 * row + 3 + i] += 3 * sign * traits.row(row)[i];
    }
    views.push_back({std::to_string(v), Matrix(rows, 7, std::move(values))});
  }
  return views;
}

Views with_first_swapped(Views views) {
  Rows next = row_range(0, views[0].values.rows());
  std::ranges::rotate(next, next.begin() + 1);
  views[0].values = views[0].values.select_rows(next);
  return views;
}

double mean_trust(const Predictions& answers, std::size_t view) {
  return mean_of(answers, [&](const Prediction& p, auto) { return p.trust[view]; });
}

TEST(Outvoting, TwoViewsOutvoteAThirdFromAnotherSample) {
  const Classifier model = Classifier(from_bytes(to_bytes(
      Classifier::train(related_views(600, 3, 1), planted_labels(600), {.hidden = {16}}))));
  const Views test = related_views(900, 3, 2);
  const Predictions swapped = model.predict(with_first_swapped(test));
  EXPECT_LT(mean_trust(swapped, 0), 0.1);
  EXPECT_GT(mean_trust(swapped, 1), 0.95);
  EXPECT_GT(mean_of(swapped, [](const Prediction& p, auto) { return p.conflict; }), 0.9);
  EXPECT_GT(accuracy(swapped), accuracy(model.predict({test[1], test[2]})) - 0.03);
  EXPECT_GT(mean_trust(model.predict(test), 0), 0.98);
}

TEST(Outvoting, OfTwoViewsNeitherWinsAndConfidenceFalls) {
  const Classifier model =
      Classifier::train(related_views(600, 2, 1), planted_labels(600), {.hidden = {16}});
  const Views test = related_views(900, 2, 2);
  const Predictions clean = model.predict(test), swapped = model.predict(with_first_swapped(test));
  const auto confidence = [](const Prediction& p, auto) { return p.confidence; };
  const auto conflict = [](const Prediction& p, auto) { return p.conflict; };
  EXPECT_GT(mean_trust(swapped, 0), 0.98);
  EXPECT_LT(mean_of(swapped, confidence), mean_of(clean, confidence) - 0.3);
  EXPECT_GT(mean_of(swapped, conflict), 0.9);
  EXPECT_LT(mean_of(clean, conflict), 0.2);
}

TEST(Outvoting, SparesAClassWhoseViewsDoNotFitEachOther) {
  Labels labels = planted_labels(1600);
  for (std::size_t row = 79; row < labels.size(); row += 80) labels[row] = "failure";
  const Classifier model =
      Classifier::train(related_views(1600, 3, 1, 80), labels, {.epochs = 10, .hidden = {16}});
  EXPECT_GT(mean_trust(model.predict(related_views(300, 3, 2, 1)), 0), 0.85);
}

}  // namespace
}  // namespace manyview::testing
