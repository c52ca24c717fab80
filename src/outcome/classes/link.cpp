#include "outcome/classes/link.hpp"

#include <algorithm>
#include <cmath>

#include "smdc/evidence.hpp"

namespace manyview::outcome {

using kernels::sum;

ClassLink::ClassLink(Activation activation, std::vector<float> prior)
    : evidence_function_(smdc::evidence_function(activation)),
      prior_(std::move(prior)),
      padded_prior_(1, prior_.size()) {
  std::ranges::copy(prior_, padded_prior_[0]);
  for (const float share : prior_) log_prior_.push_back(std::log(share));
}

ClassLink ClassLink::load(const store::Reader& in, Activation activation, std::size_t classes) {
  std::vector<float> prior = in.floats("prior");
  in.require(prior.size() == classes && std::ranges::min(prior) > 0, "prior");
  ClassLink link(activation, std::move(prior));
  link.floor_ = in.number("opinion_floor", 0, 1);
  link.score_evidence_ = in.number("score_evidence", 0, 1e9);
  return link;
}

void ClassLink::save(const store::Writer& out) const {
  out.floats("prior", prior_);
  out.set("opinion_floor", floor_);
  out.set("score_evidence", score_evidence_);
}

void ClassLink::to_evidence(Form form, ConstBlock outputs, Block evidence) const {
  if (form == Form::network) return kernels::apply(evidence_function_, outputs, evidence);
  to_probabilities(outputs, evidence, score_evidence_ * static_cast<float>(outputs.cols));
}

void ClassLink::to_opinions(Form form, ConstBlock outputs, Block opinions) const {
  to_evidence(form, outputs, opinions);
  evidence_to_opinions(opinions.top(outputs.rows), opinions);
}

void ClassLink::evidence_to_opinions(ConstBlock evidence, Block opinions) const {
  for (std::size_t i = 0; i < evidence.rows; ++i) {
    const float share = (1 - floor_) / (sum(evidence.row(i)) + static_cast<float>(outputs()));
    for (std::size_t k = 0; k < outputs(); ++k) {
      opinions[i][k] = share * (evidence[i][k] + 1) / prior_[k] + floor_;
    }
  }
  kernels::apply(kernels::Function::log, opinions.top(evidence.rows), opinions);
}

// ∂opinionₖ / ∂αⱼ = rₖ (δₖⱼ / αₖ − 1 / S), where rₖ = 1 − floor / exp(opinionₖ).
void ClassLink::to_output_gradient(Form form, ConstBlock outputs, Block gradient) const {
  Buffer evidence(outputs.rows, outputs.cols), slope = evidence, opinions = evidence;
  kernels::apply(evidence_function_, outputs, evidence, slope);
  if (form == Form::score) {
    to_evidence(form, outputs, evidence);
    slope = evidence;
  }
  evidence_to_opinions(evidence, opinions);
  kernels::apply(kernels::Function::exp, opinions, opinions);
  for (std::size_t i = 0; i < outputs.rows; ++i) {
    const std::span<float> g = gradient.row(i);
    for (std::size_t k = 0; k < g.size(); ++k) g[k] *= 1 - floor_ / opinions[i][k];
    const float through_strength = sum(g) / (sum(evidence.row(i)) + static_cast<float>(g.size()));
    for (std::size_t k = 0; k < g.size(); ++k) {
      g[k] = slope[i][k] * (g[k] / (evidence[i][k] + 1) - through_strength);
    }
    // Scores only move evidence between the classes: ∂eⱼ / ∂sₖ = eⱼ (δⱼₖ − eₖ / Σe).
    if (form == Form::score)
      kernels::add_scaled(g, -sum(g) / sum(evidence.row(i)), evidence.row(i));
  }
}

void ClassLink::total_evidence(Form form, ConstBlock outputs, std::span<float> totals) const {
  Buffer evidence(outputs.rows, outputs.cols);
  to_evidence(form, outputs, evidence);
  for (std::size_t i = 0; i < outputs.rows; ++i) totals[i] = sum(evidence.row(i));
}

void ClassLink::to_probabilities(std::span<float> pooled, float sharpness) const {
  for (std::size_t k = 0; k < pooled.size(); ++k)
    pooled[k] = sharpness * (log_prior_[k] + pooled[k]);
  const float top = std::ranges::max(pooled);
  for (float& score : pooled) score = std::exp(score - top);
  const float total = sum(pooled);
  for (float& score : pooled) score /= total;
}

void ClassLink::to_probabilities(ConstBlock scores, Block out, float total) const {
  kernels::softmax(scores, padded_prior_[0], total, out);
}

float ClassLink::agreement(std::span<const float> one, std::span<const float> other) const {
  float ratio = 1e-30F;
  for (std::size_t k = 0; k < one.size(); ++k) ratio += prior_[k] * std::exp(one[k] + other[k]);
  return std::log(ratio);
}

}  // namespace manyview::outcome
