#include "outcome/ordered.hpp"

#include <algorithm>
#include <cmath>

#include "fusion/pooling.hpp"

namespace manyview::outcome {
namespace {

using experts::Form;

// One output, which is its own opinion.
class IdentityLink final : public experts::Link {
  [[nodiscard]] std::size_t outputs() const override { return 1; }

  void to_opinions(Form /*form*/, ConstBlock outputs, Block opinions) const override {
    for (std::size_t i = 0; i < outputs.rows; ++i) opinions[i][0] = outputs[i][0];
  }

  void to_output_gradient(Form /*form*/, ConstBlock /*outputs*/,
                          Block /*gradient*/) const override {}

  void total_evidence(Form /*form*/, ConstBlock outputs, std::span<float> totals) const override {
    std::ranges::fill(totals.first(outputs.rows), 0.0F);
  }

  [[nodiscard]] float agreement(std::span<const float> one,
                                std::span<const float> other) const override {
    return std::asinh(one[0] * other[0]);
  }
};

const IdentityLink identity;

class OrderedAnswerer final : public Answerer {
 public:
  OrderedAnswerer(const OrderedCalibration& calibration, const fusion::Ensemble& ensemble,
                  double coverage)
      : calibration_(calibration), ensemble_(ensemble), coverage_(coverage) {}

  Answer answer(const fusion::Evaluator& evaluator, std::size_t i) override {
    const Pooled row = pool(evaluator, i);
    Answer answer{{1 - row.counted_share, evaluator.verdict(i).mismatch, row.trust},
                  row.counted_share};
    if (evaluator.has_view(i)) calibration_.complete(answer, row, coverage_);
    return answer;
  }

  // A row is explained towards its own side of the average.
  std::size_t contrast(const fusion::Evaluator& evaluator, std::size_t i,
                       std::optional<std::size_t> /*label*/, std::span<float> weights) override {
    const bool is_high = pool(evaluator, i).opinion >= 0;
    const auto unit = static_cast<float>(calibration_.unit());
    if (evaluator.has_trusted_view(i)) weights[0] = is_high ? unit : -unit;
    return is_high ? 0 : 1;
  }

 private:
  // With no trusted view the opinion is 0, that of an average sample. Of two views that do not
  // match, either may be the wrong one, so half of the weight is in doubt.
  [[nodiscard]] Pooled pool(const fusion::Evaluator& evaluator, std::size_t i) const {
    Pooled pooled{.trust = evaluator.view_trust(i)};
    if (!evaluator.has_trusted_view(i)) return pooled;
    fusion::Pool sum({&pooled.opinion, 1}, ensemble_.compensation);
    for (std::size_t e = 0; e < ensemble_.experts.size(); ++e) {
      sum.add(ensemble_.experts[e].weight, evaluator.expert_trust(e, i),
              evaluator.outputs(e, i).row(0));
    }
    sum.finish();
    pooled.counted_share =
        std::min(evaluator.counted_share(i), 1.0F) * (1 - evaluator.verdict(i).doubt / 2);
    return pooled;
  }

  const OrderedCalibration& calibration_;
  const fusion::Ensemble& ensemble_;
  double coverage_;
};

}  // namespace

const experts::Link* OrderedCalibration::link() const { return &identity; }

const Labels& OrderedCalibration::sides() const {
  static const Labels names = {"high", "low"};
  return names;
}

const Labels& OrderedCalibration::classes() const {
  static const Labels none;
  return none;
}

std::unique_ptr<Answerer> OrderedCalibration::answerer(const fusion::Ensemble& ensemble,
                                                       double coverage) const {
  return std::make_unique<OrderedAnswerer>(*this, ensemble, coverage);
}

const experts::Link& OrderedTarget::link() const { return identity; }

double OrderedTarget::network_loss(const nn::Step& step, std::span<const std::size_t> rows,
                                   Block outputs, Block gradient) const {
  const auto batch = static_cast<float>(step.rows.size());
  double total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Loss own = loss(rows[i], outputs[i][0]);
    total += own.value;
    gradient[i][0] = own.slope / batch;
  }
  return total / batch;
}

double OrderedTarget::pool_loss(std::size_t row, std::span<const float> pooled,
                                std::span<float> gradient) const {
  const Loss own = loss(row, pooled[0]);
  gradient[0] = own.slope;
  return own.value;
}

void OrderedTarget::derivatives(std::span<const std::size_t> rows, ConstBlock scores,
                                Block gradient, Block curvature) const {
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Loss own = loss(rows[i], scores[i][0]);
    gradient[i][0] = own.slope;
    curvature[i][0] = own.curvature;
  }
}

void OrderedTarget::add_strata(Rows rows, std::span<const double> keys, std::size_t count) {
  constexpr std::size_t least_size = 8;
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return keys[row]; });
  const std::size_t size = std::max(rows.size() / count, least_size);
  for (std::size_t at = 0, next = 0; at < rows.size(); ++at) {
    if (at == 0 ||
        (at >= next && 2 * (rows.size() - at) > size && keys[rows[at]] > keys[rows[at - 1]])) {
      strata_.names.push_back(std::to_string(strata_.names.size()));
      next = at + size;
    }
    strata_.codes[rows[at]] = static_cast<int>(strata_.names.size() - 1);
  }
}

std::vector<Rows> quantile_groups(std::span<const Mark> marks, Rows picked, std::size_t count) {
  std::ranges::stable_sort(picked, {}, [&](std::size_t at) { return marks[at].value; });
  std::vector<Rows> parts(std::min(count, picked.size()));
  for (std::size_t i = 0; i < picked.size(); ++i)
    parts[i * parts.size() / picked.size()].push_back(picked[i]);
  return parts;
}

MarkerGroups thirds(const Answers& answers, std::string_view predicted) {
  MarkerGroups groups{"each third of the samples by " + std::string(predicted),
                      {"Low", "Middle", "High"}};
  for (const Rows& third : quantile_groups(answers.marks, row_range(0, answers.first_repeat), 3))
    groups.rows.push_back(answers.rows_at(third));
  groups.names.resize(groups.rows.size());
  return groups;
}

}  // namespace manyview::outcome
