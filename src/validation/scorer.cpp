#include "validation/scorer.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "metrics/scorecard.hpp"

namespace manyview::validation {
namespace {

constexpr std::size_t most_blocks = 40;

// The 97.5th percentile of Student's t. Past the table it is Fisher's expansion.
double student(std::size_t freedom) {
  constexpr std::array exact{12.706, 4.303, 3.182, 2.776};
  if (freedom <= exact.size()) return exact[freedom - 1];
  const double x = 1 / static_cast<double>(freedom);
  return 1.96 + x * (2.372 + x * (2.823 + x * 2.556));
}

std::pair<double, double> wilson(double share, double trials, double z) {
  const double k = z * z / trials;
  const double half = std::sqrt(k * share * (1 - share) + k * k / 4);
  return {(share + k / 2 - half) / (1 + k), (share + k / 2 + half) / (1 + k)};
}

}  // namespace

// The folds train on one another's test rows, so their errors are not independent (Bates, Hastie
// and Tibshirani, JASA 2024). The factor is what simulations need for 95%, and that is more when
// the units are few.
Scorer::Scorer(const Splits& splits, Random random) : blocks_(splits.units) {
  Rows order = row_range(0, std::ranges::max(splits.units) + 1);
  if (splits.design != Design::saved_model)
    inflation_ = std::min(1.3 + 20 / static_cast<double>(order.size()), 2.3);
  random.shuffle(order);
  const std::size_t count = order.size() > 5000 ? most_blocks / 2 : most_blocks;
  double rows = 0;
  for (int& block : blocks_) {
    if (block == dataset::EncodedLabels::none) continue;
    block = static_cast<int>(order[block] % count);
    ++rows;
  }
  units_per_row_ = order.size() < 10 ? 1 : static_cast<double>(order.size()) / rows;
}

Scorer Scorer::by_rows() const {
  Scorer scorer = *this;
  Random random(0);
  for (int& block : scorer.blocks_) block = static_cast<int>(random.below(most_blocks / 2));
  scorer.units_per_row_ = 1;
  return scorer;
}

Scorecard Scorer::card(std::string name, std::span<const Mark> marks, const Rows& picked,
                       const outcome::Measure& measure) const {
  std::map<std::size_t, Rows> folds;
  std::set<int> blocks;
  std::vector<bool> seen(blocks_.size());
  for (const std::size_t at : picked) {
    folds[marks[at].fold].push_back(at);
    blocks.insert(blocks_[marks[at].row]);
    seen[marks[at].row] = true;
  }
  const auto rows = static_cast<std::size_t>(std::count(seen.begin(), seen.end(), true));
  std::vector<metrics::Metrics> by_fold, without_block;
  for (const auto& [fold, own] : folds) by_fold.push_back(measure(own));
  const metrics::Metrics pooled = measure(picked);
  Scorecard card = metrics::pool_folds(std::move(name), rows, pooled, by_fold);
  if (blocks.size() < 2) return card;
  for (const int block : blocks) {
    Rows rest = picked;
    std::erase_if(rest, [&](std::size_t at) { return blocks_[marks[at].row] == block; });
    without_block.push_back(measure(rest));
  }
  const Scorecard jackknife = metrics::average_runs("", rows, without_block);
  const auto count = static_cast<double>(blocks.size());
  const double t = student(blocks.size() - 1);
  const double copies = static_cast<double>(picked.size()) / static_cast<double>(rows);
  for (std::size_t i = 0; i < pooled.size(); ++i) {
    const std::optional<double> spread = jackknife.scores[i].spread;
    if (!pooled[i].value || !spread) continue;
    const double value = *pooled[i].value;
    const double variance = inflation_ * std::pow((count - 1) * *spread, 2) / count;
    std::pair range(value - t * std::sqrt(variance), value + t * std::sqrt(variance));
    if (pooled[i].trials > 0) {
      // A share of 0 or 1 does not vary at all, so its trials must say how sure it is.
      const double most = pooled[i].trials / (copies * inflation_);
      const double odds = value * (1 - value);
      const bool varies = variance > 1e-12 && odds > 1e-12;
      range = wilson(value, varies ? std::min(odds / variance, most) : most * units_per_row_, t);
    }
    const double most = pooled[i].trials > 0 ? 1 : pooled[i].most;
    card.scores[i].lower = std::min(std::max(range.first, pooled[i].least), value);
    card.scores[i].upper = std::max(std::min(range.second, most), value);
  }
  return card;
}

Score Scorer::score(std::string name, std::span<const Mark> marks, std::string why_none,
                    const std::function<metrics::Metric(const Rows&)>& measure) const {
  if (marks.empty()) return {.name = std::move(name), .why_undefined = std::move(why_none)};
  const auto alone = [&](const Rows& picked) { return metrics::Metrics{measure(picked)}; };
  Score found = card("", marks, row_range(0, marks.size()), alone).scores.front();
  found.name = std::move(name);
  return found;
}

}  // namespace manyview::validation
