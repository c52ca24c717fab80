#include "experts/presence.hpp"

#include <algorithm>
#include <cmath>

#include "features/relevance.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::experts {
namespace {

// For each stratum, the weight of its rows without a view and with it.
struct Cells {
  std::vector<std::array<double, 2>> of_stratum;
  std::array<double, 2> all{};

  Cells(const dataset::EncodedLabels& strata, std::span<const std::uint8_t> present,
        std::span<const float> factors)
      : of_stratum(strata.names.size()) {
    for (std::size_t row = 0; row < present.size(); ++row) {
      if (strata.codes[row] == dataset::EncodedLabels::none) continue;
      const double weight = factors.empty() ? 1 : factors[row];
      of_stratum[strata.codes[row]][present[row]] += weight;
      all[present[row]] += weight;
    }
  }

  // If having the view had nothing to do with the stratum.
  [[nodiscard]] double expected(std::size_t stratum, std::size_t has) const {
    return (of_stratum[stratum][0] + of_stratum[stratum][1]) * all[has] / (all[0] + all[1]);
  }
};

class Reweighted final : public Target {
 public:
  Reweighted(std::shared_ptr<const Target> own, std::vector<float> factors)
      : own_(std::move(own)), factors_(std::move(factors)) {}

 private:
  [[nodiscard]] float weight(std::size_t row) const override {
    return factors_[row] * own_->weight(row);
  }
  double network_loss(const nn::Step& step, std::span<const std::size_t> rows, Block outputs,
                      Block gradient) const override {
    const double loss = own_->network_loss(step, rows, outputs, gradient);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (float& slope : gradient.row(i)) slope *= factors_[rows[i]];
    }
    return loss;  // only for the curve
  }

  [[nodiscard]] const Link& link() const override { return own_->link(); }
  [[nodiscard]] const dataset::EncodedLabels& strata() const override { return own_->strata(); }
  [[nodiscard]] std::span<const float> residuals() const override { return own_->residuals(); }
  [[nodiscard]] double dispersion(double loss) const override { return own_->dispersion(loss); }
  double pool_loss(std::size_t row, std::span<const float> pooled,
                   std::span<float> gradient) const override {
    return own_->pool_loss(row, pooled, gradient);
  }
  void derivatives(std::span<const std::size_t> rows, ConstBlock scores, Block gradient,
                   Block curvature) const override {
    own_->derivatives(rows, scores, gradient, curvature);
  }
  [[nodiscard]] double score(std::span<const std::size_t> rows, std::span<const float> weights,
                             ConstBlock pooled) const override {
    return own_->score(rows, weights, pooled);
  }

  std::shared_ptr<const Target> own_;
  std::vector<float> factors_;
};

}  // namespace

Presence::Presence(const dataset::CheckedTables& views, const Target& target, const Rows& labelled)
    : views_(views.size()) {
  for (std::size_t v = 0; v < views.size(); ++v) {
    const auto has = [&](std::size_t row) { return views[v].has(row) ? 1.0F : 0.0F; };
    if (std::ranges::all_of(labelled, has) ||
        !features::follows_outcome(labelled, {target.strata(), target.residuals()}, 0.15, has))
      continue;
    strata_ = target.strata();
    views_[v] = {State::telling, views[v].present};
    const std::vector<float> own = items_at<float>(factors({&v, 1}), labelled);
    const auto rows = static_cast<double>(own.size());
    if (std::pow(kernels::sum(own), 2) < kernels::dot(own, own) * rows / 2)
      views_[v].state = State::costly;
    const Cells cells(strata_, views[v].present, {});
    for (std::size_t k = 0; k < cells.of_stratum.size(); ++k) {
      if (cells.of_stratum[k][1] == 0 && cells.expected(k, 1) >= 5)
        views_[v].state = State::hopeless;
      if (cells.of_stratum[k][0] == 0 && cells.expected(k, 0) >= 5)
        views_[v].state = std::max(views_[v].state, State::costly);
    }
  }
  // Rows that have nothing else must still be answered.
  Rows sound = row_range(0, views.size());
  std::erase_if(sound, [&](std::size_t v) { return is_hopeless(v); });
  if (10 * dataset::rows_in_any(views, sound, labelled).size() >= 9 * labelled.size()) return;
  for (OfView& view : views_) {
    if (view.state == State::hopeless) view.state = State::needed;
  }
}

bool Presence::tells(std::size_t table) const {
  return table < views_.size() ? state(table) != State::harmless : !strata_.codes.empty();
}

// Raking (Deming and Stephan, 1940): each view in turn brings its cells to their expected weights.
std::vector<float> Presence::factors(std::span<const std::size_t> tables) const {
  Rows telling = row_range(0, views_.size());
  std::erase_if(telling, [&](std::size_t v) {
    return !tells(v) || std::ranges::none_of(tables, [&](std::size_t table) {
      return table == v || table >= views_.size();
    });
  });
  if (telling.empty()) return {};
  std::vector<float> factors(strata_.codes.size(), 1);
  for (std::size_t step = 0; step <= 6 * (telling.size() - 1); ++step) {
    const std::vector<std::uint8_t>& present = views_[telling[step % telling.size()]].present;
    const Cells cells(strata_, present, factors);
    for (std::size_t row = 0; row < factors.size(); ++row) {
      const int k = strata_.codes[row];
      if (k == dataset::EncodedLabels::none) continue;
      factors[row] *=
          static_cast<float>(cells.expected(k, present[row]) / cells.of_stratum[k][present[row]]);
    }
  }
  return factors;
}

std::shared_ptr<const Target> reweighted(std::shared_ptr<const Target> target,
                                         std::vector<float> factors) {
  return std::make_shared<Reweighted>(std::move(target), std::move(factors));
}

}  // namespace manyview::experts
