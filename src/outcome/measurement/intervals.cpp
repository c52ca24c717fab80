#include "outcome/measurement/intervals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/messages.hpp"
#include "kernels/elementwise.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/quantile.hpp"

namespace manyview::outcome {
namespace {

constexpr std::size_t least_partial_rows = 20;

// At the ends themselves when the rows are too few.
std::pair<float, float> central(const linalg::Quantiles& sorted, double coverage) {
  const std::size_t skipped = std::max<std::size_t>(sorted.rank_of((1 - coverage) / 2), 1) - 1;
  return {sorted.at(1 + skipped), sorted.at(sorted.size() - skipped)};
}

// Fisher scoring for ln σ = terms · β under Laplace errors, with a ridge on all but the constant.
std::vector<float> fit_log_sizes(ConstBlock terms, std::span<const float> sizes,
                                 std::span<const float> ridges) {
  std::vector<float> beta(terms.cols);
  beta[0] = std::log(kernels::sum(sizes) / static_cast<float>(sizes.size()));
  for (int iteration = 0; iteration < 12; ++iteration) {
    Buffer information(terms.cols, terms.cols), step(terms.cols, 1);
    for (std::size_t j = 0; j < terms.cols; ++j) {
      information[j][j] = ridges[j];
      step[j][0] = -ridges[j] * beta[j];
    }
    for (std::size_t i = 0; i < terms.rows; ++i) {
      const float excess =
          std::min(sizes[i] * std::exp(-kernels::dot(terms.row(i), beta)) - 1, 4.0F);
      for (std::size_t j = 0; j < terms.cols; ++j) {
        step[j][0] += excess * terms[i][j];
        kernels::add_scaled(information.row(j), terms[i][j], terms.row(i));
      }
    }
    if (!linalg::solve_positive_definite(information, step)) break;
    for (std::size_t j = 0; j < terms.cols; ++j) beta[j] += 0.7F * step[j][0];
  }
  return beta;
}

// The variance that each of `parts` adds to squared errors, none of them negative, by the
// multiplicative steps of Févotte, Bertin and Durrieu (2009).
std::vector<float> fit_variances(ConstBlock parts, std::span<const float> sizes) {
  std::vector<float> variances(parts.cols,
                               kernels::dot(sizes, sizes) / static_cast<float>(sizes.size()));
  for (int iteration = 0; iteration < 40; ++iteration) {
    std::vector<float> observed(parts.cols, 1e-6F), expected = observed;
    for (std::size_t i = 0; i < parts.rows; ++i) {
      const float variance = kernels::dot(parts.row(i), variances) + 1e-8F;
      kernels::add_scaled(observed, std::min(sizes[i] * sizes[i] / variance, 9.0F) / variance,
                          parts.row(i));
      kernels::add_scaled(expected, 1 / variance, parts.row(i));
    }
    for (std::size_t j = 0; j < parts.cols; ++j) variances[j] *= observed[j] / expected[j];
  }
  return variances;
}

}  // namespace

template <class Visit>
void Intervals::for_each_term(const Pooled& row, const Visit& visit) const {
  const float opinion = std::clamp(row.opinion, -opinion_limit_, opinion_limit_);
  const float lacking = 1 - row.counted_share;
  for (const float term : {1.0F, opinion, opinion * opinion / 2, lacking * lacking}) visit(term);
  for (const float trust : row.trust) visit(1 - trust);
  if (lost_variances_.empty()) return;
  float variance = 1;
  for (std::size_t v = 0; v < row.trust.size(); ++v)
    variance += lost_variances_[v] * (1 - row.trust[v]);
  visit(std::log(variance) / 2);
}

// Lacking a view never narrows an interval.
float Intervals::error_size(const Pooled& row) const {
  std::array<float, 2> sums{};
  std::size_t at = 0;
  for_each_term(row, [&](float term) {
    sums[at < own_terms ? 0 : 1] += coefficients_[at] * term;
    ++at;
  });
  return std::exp(std::min(sums[0] + std::max(sums[1], 0.0F), 5.0F));
}

void Intervals::fit(const HeldOutAnswers& held_out, std::span<const float> z_scores) {
  std::vector<std::tuple<Pooled, float, bool>> trials;
  for (std::size_t at = 0; at < held_out.predictions.size(); ++at) {
    const Prediction answer = held_out.predictions[at];
    const Pooled pooled{static_cast<float>(scale_.z_score(answer.value)),
                        held_out.counted_shares[at], answer.trust};
    const bool is_whole = at < held_out.rows.size();
    if (is_whole || pooled.counted_share > 0)
      trials.emplace_back(pooled, z_scores[held_out.rows[at % held_out.rows.size()]], is_whole);
  }
  const std::size_t views = held_out.predictions.views().size();
  Buffer lacking(trials.size(), views + 1), terms(trials.size(), own_terms + 2 + views);
  std::vector<float> sizes, whole_shares, truths;
  for (const auto& [pooled, truth, is_whole] : trials) {
    float* out = lacking[sizes.size()];
    *std::ranges::transform(pooled.trust, out, [](float trust) { return 1 - trust; }).out = 1;
    sizes.push_back(std::abs(truth - pooled.opinion) + 1e-4F);
    if (!is_whole) continue;
    whole_shares.push_back(pooled.counted_share);
    truths.push_back(truth);
  }
  const std::vector<float> variances = fit_variances(lacking, sizes);
  for (std::size_t v = 0; v < views; ++v)
    lost_variances_.push_back(variances[v] / (variances.back() + 1e-8F));
  for (std::size_t i = 0; i < trials.size(); ++i) {
    float* out = terms[i];
    for_each_term(std::get<0>(trials[i]), [&](float term) { *out++ = term; });
  }
  std::vector<float> ridges(terms.cols(), 2);
  ridges.back() = 0.1F;
  std::ranges::copy(std::array{1e-3F, 20.0F, 40.0F}, ridges.begin());
  coefficients_ = fit_log_sizes(terms, sizes, ridges);
  least_whole_share_ = 0.9F * linalg::quantile(whole_shares, 0.1);

  std::vector<float> whole, partial;
  for (const auto& [pooled, truth, is_whole] : trials) {
    const float error = (truth - pooled.opinion) / error_size(pooled);
    if (is_whole) whole.push_back(error);
    if (pooled.counted_share > 0 && pooled.counted_share < least_whole_share_)
      partial.push_back(error);
  }
  whole_errors_ = linalg::Quantiles(whole);
  partial_errors_ = linalg::Quantiles(partial.size() < least_partial_rows ? whole : partial);
  truths_ = linalg::Quantiles(truths);
  if (!scale_.shift) return;
  // Duan's smearing (JASA 1983): the mean of true over predicted, which no single row may carry.
  const float most = 3 * linalg::quantile(sizes, 0.9);
  double ratio = 0;
  for (std::size_t i = 0; i < truths.size(); ++i)
    ratio += std::exp(scale_.spread * std::min(truths[i] - std::get<0>(trials[i]).opinion, most));
  smearing_ =
      static_cast<float>(std::log(ratio / static_cast<double>(truths.size())) / scale_.spread);
}

bool Intervals::can_cover(double coverage) const {
  return always_answers_ || whole_errors_.rank_of((1 - coverage) / 2) > 0;
}

void Intervals::widen(double factor) {
  if (factor > 1) coefficients_[0] += static_cast<float>(std::log(factor));
}

void Intervals::complete(Prediction& answer, const Pooled& row, double coverage) const {
  answer.value = scale_.value(row.opinion + smearing_);
  if (truths_.size() == 0) return;
  auto [low, high] = central(truths_, coverage);
  if (row.counted_share > 0) {
    const auto [below, above] =
        central(row.counted_share < least_whole_share_ ? partial_errors_ : whole_errors_, coverage);
    const float size = error_size(row);
    low = row.opinion + size * below;
    high = row.opinion + size * above;
  }
  if (!can_cover(coverage)) std::tie(low, high) = std::pair(-INFINITY, INFINITY);
  answer.lower = std::min(scale_.value(low), answer.value);
  answer.upper = std::isinf(high) ? high : std::max(scale_.value(high), answer.value);
  if (scale_.may_be_negative) return;
  for (double* end : {&answer.value, &answer.lower, &answer.upper}) *end = std::max(*end, 0.0);
}

Result Intervals::columns(const Predictions& all, const PredictOptions& options,
                          const Run& run) const {
  if (!can_cover(options.coverage)) {
    warn(run,
         "the {} samples of training are too few for a coverage of {}, so the intervals have no "
         "ends; ask for at most {:.3f}",
         whole_errors_.size(), options.coverage,
         std::floor(1000 - 2000 / static_cast<double>(whole_errors_.size() + 1)) / 1000);
  }
  Result table{all.size()};
  add_column(table, "value", all, &Prediction::value);
  add_column(table, "lower", all, &Prediction::lower);
  add_column(table, "upper", all, &Prediction::upper);
  add_column(table, "vacuity", all, &Prediction::vacuity);
  add_column(table, "conflict", all, &Prediction::conflict);
  add_columns(table, "trust_", all.views(), all, &Prediction::trust);
  return table;
}

void Intervals::save(const store::Writer& model) const {
  const store::Writer out = model.in("outcome");
  out.set("centre", scale_.centre);
  out.set("spread", scale_.spread);
  if (scale_.shift) out.set("shift", *scale_.shift);
  if (scale_.shift) out.set("smearing", smearing_);
  if (!scale_.may_be_negative) out.count("never_negative", 1);
  if (always_answers_) out.count("always_answers", 1);
  out.set("opinion_limit", opinion_limit_);
  out.set("least_whole_share", least_whole_share_);
  out.count("adds_variances", lost_variances_.empty() ? 0 : 1);
  if (!lost_variances_.empty()) out.floats("lost_variances", lost_variances_);
  out.floats("coefficients", coefficients_);
  whole_errors_.save(out, "whole_errors");
  partial_errors_.save(out, "partial_errors");
  truths_.save(out, "truths");
}

Intervals::Intervals(const store::Reader& in, std::size_t views)
    : scale_{in.number("centre"), in.number("spread"), {}, !in.has("never_negative")} {
  const auto filled = [&](const std::string& name) {
    linalg::Quantiles values = linalg::Quantiles::load(in, name);
    in.require(values.size() > 0, name);
    return values;
  };
  if (in.has("shift")) {
    scale_.shift = in.number("shift");
    smearing_ = in.number("smearing", -1e6, 1e6);
  }
  always_answers_ = in.has("always_answers");
  opinion_limit_ = in.number("opinion_limit", 0, 1e6);
  least_whole_share_ = in.number("least_whole_share", 0, 1);
  coefficients_ = in.floats("coefficients");
  const std::size_t adds = in.count("adds_variances", 1);
  if (adds == 1) lost_variances_ = in.floats("lost_variances");
  in.require(lost_variances_.size() == adds * views &&
                 std::ranges::all_of(lost_variances_, [](float x) { return x >= 0; }),
             "lost_variances");
  in.require(coefficients_.size() == own_terms + 1 + views + adds, "coefficients");
  whole_errors_ = filled("whole_errors");
  partial_errors_ = filled("partial_errors");
  truths_ = filled("truths");
}

}  // namespace manyview::outcome
