#include "outcome/classes/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "fusion/pooling.hpp"
#include "kernels/dirichlet.hpp"
#include "smdc/evidence.hpp"

namespace manyview::outcome {
namespace {

class ClassAnswerer final : public Answerer {
 public:
  ClassAnswerer(const ClassCalibration& model, const fusion::Ensemble& ensemble, double coverage)
      : model_(model), ensemble_(ensemble), sets_(model.set_scores, classes_, coverage) {}

  Answer answer(const fusion::Evaluator& evaluator, std::size_t i) override {
    const bool trusted = evaluator.has_trusted_view(i);
    Answer result{
        {.trust = evaluator.view_trust(i), .probabilities = probabilities_, .in_set = in_set_},
        evaluator.counted_share(i)};
    for (std::size_t e = 0; e < evidence_.rows(); ++e) {
      expert_trust_[e] = evaluator.expert_trust(e, i);
      const Block evidence = evidence_.all().row_slice(e, 1);
      if (model_.pooling) {
        model_.pooling->to_evidence(ensemble_.experts[e].form(), evaluator.outputs(e, i), evidence);
      } else {
        kernels::apply(smdc::evidence_function(model_.activation), evaluator.outputs(e, i),
                       evidence);
      }
    }
    std::ranges::fill(total_evidence_.row(0), 0.0F);
    if (trusted) sum_evidence();
    result.vacuity = smdc::to_probabilities(total_evidence_.row(0), probabilities_);
    result.dissonance = kernels::dissonance(total_evidence_.row(0));

    if (model_.pooling && evaluator.has_view(i)) {
      const auto [mismatch, doubt] = evaluator.verdict(i);
      if (trusted) result.conflict = std::lerp(conflict(), 1.0F, mismatch);
      pool_opinions();
      model_.pooling->to_probabilities(probabilities_, trusted ? 1 : model_.distrusted_sharpness);
      // Of two views that do not match, either may be the wrong one.
      const float even = 1 / static_cast<float>(probabilities_.size());
      if (doubt > 0)
        for (float& p : probabilities_) p = std::lerp(p, even, doubt / 2);
    }
    const auto top = std::ranges::max_element(probabilities_);
    result.confidence = *top;
    if (evaluator.has_view(i)) result.label = top - probabilities_.begin();
    sets_.choose(probabilities_, result.counted_share * (1 - evaluator.verdict(i).doubt), in_set_);
    if (result.vacuity == 1) std::ranges::fill(in_set_, 1);
    return result;
  }

  // The log-odds: ln p(label) − mean ln p(other class).
  std::size_t contrast(const fusion::Evaluator& evaluator, std::size_t i,
                       std::optional<std::size_t> label, std::span<float> weights) override {
    if (!label) label = answer(evaluator, i).label;
    std::ranges::fill(weights, -1 / static_cast<float>(classes_ - 1));
    weights[label.value()] = 1;
    return *label;
  }

 private:
  [[nodiscard]] float vote(std::size_t expert) const {
    return ensemble_.experts[expert].weight * expert_trust_[expert];
  }

  // Σ u · evidence. Without the cap, e¹⁰ of evidence would outweigh any small trust.
  void sum_evidence() {
    for (std::size_t e = 0; e < evidence_.rows(); ++e) {
      float factor = vote(e);
      if (factor == 0) continue;
      const float cap = ensemble_.experts[e].evidence_cap;
      const float total = kernels::sum(evidence_.row(e));
      if (cap > 0 && total > cap) factor *= cap / total;
      kernels::add_scaled(total_evidence_.row(0), factor, evidence_.row(e));
    }
  }

  void pool_opinions() {
    fusion::Pool pool(probabilities_, ensemble_.compensation);
    for (std::size_t e = 0; e < evidence_.rows(); ++e) {
      if (vote(e) > 0) {
        model_.pooling->evidence_to_opinions(evidence_.all().row_slice(e, 1), opinion_);
      }
      pool.add(ensemble_.experts[e].weight, expert_trust_[e], opinion_.row(0));
    }
    pool.finish();
  }

  // The u-weighted mean over pairs of views of 1 − √p · √q. Each view meets the sum of
  // those before it.
  float conflict() {
    const std::span<float> roots = opinion_.row(0);
    std::ranges::fill(roots, 0.0F);
    float counted = 0;
    float pair_weight = 0;
    float pair_agreement = 0;
    for (std::size_t e = 0; e < evidence_.rows(); ++e) {
      const float u = vote(e);
      if (u == 0 || !ensemble_.experts[e].is_view) continue;
      smdc::to_probabilities(evidence_.row(e), probabilities_);
      for (std::size_t k = 0; k < roots.size(); ++k) {
        const float root = u * std::sqrt(probabilities_[k]);
        pair_agreement += root * roots[k];
        roots[k] += root;
      }
      pair_weight += u * counted;
      counted += u;
    }
    return pair_weight > 0 ? std::clamp(1 - pair_agreement / pair_weight, 0.0F, 1.0F) : 0;
  }

  const ClassCalibration& model_;
  const fusion::Ensemble& ensemble_;
  std::size_t classes_ = model_.names.size();
  SetRule sets_;
  // Of the row being fused.
  std::vector<float> expert_trust_ = std::vector<float>(ensemble_.experts.size());
  Buffer evidence_{expert_trust_.size(), classes_};  // a row for each expert
  Buffer total_evidence_{1, classes_};
  Buffer opinion_{1, classes_};
  std::vector<float> probabilities_ = std::vector<float>(classes_);
  std::vector<std::uint8_t> in_set_ = std::vector<std::uint8_t>(classes_);
};

}  // namespace

std::unique_ptr<Answerer> ClassCalibration::answerer(const fusion::Ensemble& ensemble,
                                                     double coverage) const {
  return std::make_unique<ClassAnswerer>(*this, ensemble, coverage);
}

Result ClassCalibration::columns(const Predictions& all, const PredictOptions& options,
                                 const Run& run) const {
  if (pooling && set_scores.pooled.rank_of(1 - options.coverage) == 0) {
    warn(run,
         "the {} samples of training are too few for a coverage of {}, so every set holds every "
         "class; ask for less",
         set_scores.pooled.size(), options.coverage);
  }
  Result::Categories labels{all.classes()};
  Result::Sets sets{all.classes()};
  for (std::size_t row = 0; row < all.size(); ++row) {
    const Prediction answer = all[row];
    labels.codes.push_back(answer.label ? static_cast<int>(*answer.label) : -1);
    sets.members.insert(sets.members.end(), answer.in_set.begin(), answer.in_set.end());
  }
  Result table{all.size(), {{"label", std::move(labels)}}};
  add_column(table, "confidence", all, &Prediction::confidence);
  if (pooling) table.columns.push_back({"set", std::move(sets)});
  add_column(table, "vacuity", all, &Prediction::vacuity);
  add_column(table, "dissonance", all, &Prediction::dissonance);
  if (pooling) add_column(table, "conflict", all, &Prediction::conflict);
  add_columns(table, "p_", all.classes(), all, &Prediction::probabilities);
  if (pooling) add_columns(table, "trust_", all.views(), all, &Prediction::trust);
  return table;
}

void ClassCalibration::save(const store::Writer& out) const {
  out.set("classes", names);
  out.count("has_safeguards", pooling ? 1 : 0);
  if (!pooling) return;
  pooling->save(out);
  set_scores.save(out);
  out.set("distrusted_sharpness", distrusted_sharpness);
}

ClassCalibration::ClassCalibration(const store::Reader& in, Activation function)
    : ClassCalibration(in.texts("classes"), function) {
  in.require(names.size() >= 2 && names.size() <= limits::classes, "classes");
  if (in.count("has_safeguards") == 0) return;
  pooling = ClassLink::load(in, activation, names.size());
  set_scores = SetScores::load(in, names.size());
  distrusted_sharpness = in.number("distrusted_sharpness", 0, 1);
}

}  // namespace manyview::outcome
