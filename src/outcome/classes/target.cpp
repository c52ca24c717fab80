#include "outcome/classes/target.hpp"

#include <algorithm>
#include <cmath>

#include "base/names.hpp"
#include "platform/per_thread.hpp"
#include "smdc/dirichlet_loss.hpp"
#include "smdc/evidence.hpp"

namespace manyview::outcome {
namespace {

using kernels::sum;

// Their mean over the rows is 1.
std::vector<float> weights_of(const std::vector<std::string>& classes,
                              const std::vector<float>& sizes, const TrainOptions& options) {
  std::vector<float> weights(sizes.size(), 1);
  const float rows = sum(sizes);
  double total = 0;
  for (std::size_t k = 0; k < sizes.size(); ++k) {
    if (options.class_weight.balanced) {
      weights[k] = rows / static_cast<float>(sizes.size()) / sizes[k];
    }
    for (const auto& [name, weight] : options.class_weight.by_class)
      weights[k] *= find_name(name, classes) == k ? static_cast<float>(weight) : 1;
    total += weights[k] * sizes[k];
  }
  if (options.class_weight.by_class.empty()) return weights;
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

Classes::Classes(dataset::EncodedLabels labels, const TrainOptions& options,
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
  thread_local auto& dirichlet = platform::per_thread<smdc::DirichletLoss>();
  thread_local auto& space = platform::per_thread<Buffer>();
  const Block slope = space.scratch(kernels::line, outputs.cols);
  const auto batch = static_cast<float>(step.rows.size());
  kernels::DirichletTerms terms = smdc::annealed_penalties(options_, step.epoch);
  terms.log_loss = 1;
  double total = 0;
  for (std::size_t first = 0; first < rows.size(); first += kernels::line) {
    const auto own = rows.subspan(first, std::min(kernels::line, rows.size() - first));
    const Block evidence = outputs.row_slice(first, own.size());
    kernels::apply(smdc::evidence_function(*options_.activation), evidence, evidence, slope);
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

std::string Classes::score_name() const {
  if (!row_weights_.empty() || !options_.class_weight.by_class.empty()) return "weighted accuracy";
  return options_.class_weight.balanced ? "balanced accuracy" : "accuracy";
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

std::shared_ptr<const Calibration> Classes::uncalibrated() const {
  auto calibration = std::make_shared<ClassCalibration>(labels_.names, *options_.activation);
  if (options_.preset != Preset::paper) calibration->pooling = link_;
  return calibration;
}

template <class Probabilities>
void Classes::score_sets(ClassCalibration& calibration, const Rows& rows,
                         const Probabilities& probabilities) const {
  SetScores& scores = calibration.set_scores;
  std::vector<float> all;
  std::vector<std::vector<float>> by_class(labels_.names.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const int truth = labels_.codes[rows[i]];
    by_class[truth].push_back(all.emplace_back(probabilities(i)[truth]));
  }
  scores.pooled = linalg::Quantiles(all);
  scores.by_class = std::vector<linalg::Quantiles>(by_class.begin(), by_class.end());
}

std::shared_ptr<const Calibration> Classes::calibrate(const HeldOutAnswers& held_out) const {
  auto calibration = std::make_shared<ClassCalibration>(labels_.names, *options_.activation);
  calibration->pooling = link_;
  calibration->set_scores.least_whole_share = 0.75F;
  calibration->set_scores.prior.resize(labels_.names.size());
  link_.to_probabilities(calibration->set_scores.prior);
  score_sets(*calibration, held_out.rows,
             [&](std::size_t i) { return held_out.predictions[i].probabilities; });
  return calibration;
}

void Classes::to_opinion(const Predictions& predictions, std::size_t i,
                         std::span<float> opinion) const {
  const Prediction answer = predictions[i];
  if (!answer.label) return;
  std::vector<float> prior(opinion.size());
  link_.to_probabilities(prior);
  const Labels& names = labels_.names;
  for (std::size_t own = 0; const std::string& name : predictions.classes()) {
    const std::size_t k = names[own] == name ? own : std::ranges::find(names, name) - names.begin();
    opinion[k] = std::log(answer.probabilities[own++] / prior[k] + 1e-9F);
  }
}

std::shared_ptr<const Calibration> Classes::recalibrate(const Calibration& calibration,
                                                        double /*flattered*/,
                                                        const HeldOutOpinions& nested) const {
  auto copy =
      std::make_shared<ClassCalibration>(dynamic_cast<const ClassCalibration&>(calibration));
  Buffer probabilities(nested.rows.size(), nested.opinions.cols());
  link_.to_probabilities(nested.opinions, probabilities);
  if (copy->pooling)
    score_sets(*copy, nested.rows, [&](std::size_t i) { return probabilities[i]; });
  return copy;
}

}  // namespace manyview::outcome
