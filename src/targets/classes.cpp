#include "targets/classes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "targets/dirichlet_loss.hpp"

namespace manyview::targets {
namespace {

using kernels::sum;

// Their mean over the rows is 1.
std::vector<float> weights_of(const std::vector<std::string>& classes,
                              const std::vector<float>& sizes, const ClassifierOptions& options) {
  std::vector<float> weights(sizes.size(), 1);
  const float rows = sum(sizes);
  double total = 0;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (options.class_weight == ClassWeight::balanced) {
      weights[k] = rows / static_cast<float>(sizes.size()) / sizes[k];
    }
    const auto given = options.class_weights.find(classes[k]);
    if (given != options.class_weights.end()) weights[k] *= static_cast<float>(given->second);
    total += weights[k] * sizes[k];
  }
  if (options.class_weights.empty()) return weights;
  for (float& weight : weights) weight *= static_cast<float>(rows / total);
  return weights;
}

std::vector<float> prior_of(const std::vector<float>& sizes, std::vector<float> weights) {
  const float rows = sum(sizes);
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    weights[k] = std::max(weights[k] * sizes[k] / rows, 1e-12F);
  }
  return weights;
}

std::vector<float> with_mean_one(std::vector<float> weights, std::span<const int> labels) {
  double total = 0;
  double rows = 0;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    if (labels[row] == dataset::EncodedLabels::none) continue;
    total += weights[row];
    ++rows;
  }
  for (float& weight : weights) weight = static_cast<float>(weight * rows / total);
  return weights;
}

}  // namespace

kernels::Function evidence_function(Activation activation) {
  if (activation == Activation::relu) return kernels::Function::relu;
  return activation == Activation::softplus ? kernels::Function::softplus
                                            : kernels::Function::capped_exp;
}

ClassLink::ClassLink(Activation activation, std::vector<float> prior)
    : evidence_function_(evidence_function(activation)),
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

void save(const ClassLink& link, const store::Writer& out) {
  out.floats("prior", link.prior_);
  out.set("opinion_floor", link.floor_);
  out.set("score_evidence", link.score_evidence_);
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

Classes::Classes(dataset::EncodedLabels labels, const ClassifierOptions& options,
                 std::vector<float> row_weights)
    : labels_(std::move(labels)),
      options_(options),
      row_weights_(with_mean_one(std::move(row_weights), labels_.codes)),
      class_weights_(weights_of(labels_.names, class_sizes(), options)),
      link_(*options.activation, prior_of(class_sizes(), class_weights_)) {}

std::vector<float> Classes::class_sizes() const {
  std::vector<double> sizes(labels_.names.size());
  for (std::size_t row = 0; row < labels_.codes.size(); ++row) {
    if (labels_.codes[row] != dataset::EncodedLabels::none)
      sizes[labels_.codes[row]] += row_weight(row);
  }
  return {sizes.begin(), sizes.end()};
}

double Classes::network_loss(const nn::Step& step, std::span<const std::size_t> rows, Block outputs,
                             Block gradient) const {
  thread_local DirichletLoss dirichlet;
  thread_local Buffer space;
  const Block slope = space.scratch(kernels::line, outputs.cols);
  const auto batch = static_cast<float>(step.rows.size());
  kernels::DirichletTerms terms = annealed_penalties(options_, step.epoch);
  terms.log_loss = 1;
  double total = 0;
  for (std::size_t first = 0; first < rows.size(); first += kernels::line) {
    const auto own = rows.subspan(first, std::min(kernels::line, rows.size() - first));
    const Block evidence = outputs.row_slice(first, own.size());
    kernels::apply(evidence_function(*options_.activation), evidence, evidence, slope);
    dirichlet.reset(outputs.cols);
    for (std::size_t i = 0; i < own.size(); ++i) dirichlet.add_evidence(i, evidence.row(i));
    dirichlet.evaluate(own, labels_.codes, terms);
    for (std::size_t i = 0; i < own.size(); ++i) {
      total += weight(own[i]) * dirichlet.loss(i);
      dirichlet.write_gradient(i, weight(own[i]) / batch, slope[i], gradient[first + i]);
    }
  }
  return total / batch;
}

double Classes::pool_loss(std::size_t row, std::span<const float> pooled,
                          std::span<float> gradient) const {
  std::ranges::copy(pooled, gradient.begin());
  link_.to_probabilities(gradient);
  float& truth = gradient[labels_.codes[row]];
  const double loss = -std::log(truth + 1e-30F);
  truth -= 1;
  return loss;
}

void Classes::derivatives(std::span<const std::size_t> rows, ConstBlock scores, Block gradient,
                          Block curvature) const {
  link_.to_probabilities(scores, gradient);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t k = 0; k < scores.cols; ++k)
      curvature[i][k] = gradient[i][k] * (1 - gradient[i][k]);
    gradient[i][labels_.codes[rows[i]]] -= 1;
  }
}

std::string Classes::accuracy_name() const {
  if (!row_weights_.empty() || !options_.class_weights.empty()) return "weighted accuracy";
  return options_.class_weight == ClassWeight::balanced ? "balanced accuracy" : "accuracy";
}

double Classes::score(std::span<const std::size_t> rows, std::span<const float> weights,
                      ConstBlock pooled) const {
  std::vector<float> p(pooled.cols);
  double right = 0;
  double total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::ranges::copy(pooled.row(i), p.begin());
    link_.to_probabilities(p);
    if (std::ranges::max_element(p) - p.begin() == labels_.codes[rows[i]]) right += weights[i];
    total += weights[i];
  }
  return right / total;
}

}  // namespace manyview::targets
