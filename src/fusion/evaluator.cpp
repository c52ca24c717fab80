#include "fusion/evaluator.hpp"

#include <algorithm>

#include "cmib/encoder.hpp"
#include "kernels/elementwise.hpp"

namespace manyview::fusion {

// The Z of the rows being read, as the table that follows the views.
struct Evaluator::Embedding {
  cmib::Encoder encoder;
  Rows rows;
  ConstBlock z{};
  dataset::CheckedTables tables{};
};

Evaluator::Evaluator(Evaluator&&) noexcept = default;
Evaluator::~Evaluator() = default;

Evaluator::Evaluator(const Ensemble& ensemble, std::size_t outputs, std::size_t capacity,
                     const experts::Link* link)
    : ensemble_(ensemble),
      link_(ensemble.outvoter.pairs.empty() ? nullptr : link),
      present_(capacity, ensemble.schema.size()),
      health_(present_),
      trust_(present_),
      effective_trust_(capacity, ensemble.schema.size() + 1),
      trusted_(capacity),
      verdicts_(capacity),
      components_(capacity * ensemble.schema.size(), linalg::Subspace::most_axes),
      opinions_(ensemble.schema.size(), outputs),
      outputs_(ensemble.experts.size(), Buffer(capacity, outputs)) {
  if (!ensemble.embedder) return;
  embedding_ = std::make_unique<Embedding>(
      Embedding{cmib::Encoder(*ensemble.embedder), row_range(0, capacity)});
  const auto read_z = [&z = embedding_->z](std::size_t i, std::span<float> out) {
    std::ranges::copy(z.row(i), out.begin());
  };
  embedding_->tables.resize(ensemble.schema.size());
  embedding_->tables.push_back({Matrix::generate(capacity, ensemble.embedder->dim(), read_z),
                                std::vector<std::uint8_t>(capacity, 1)});
}

bool Evaluator::has_view(std::size_t i) const {
  return std::ranges::max(effective_trust_.row(i)) > 0;
}

float Evaluator::counted_share(std::size_t i) const {
  float counted = 0;
  float total = 1e-12F;
  for (std::size_t e = 0; e < outputs_.size(); ++e) {
    counted += ensemble_.experts[e].weight * expert_trust(e, i);
    total += ensemble_.experts[e].weight;
  }
  return counted / total;
}

void Evaluator::outvote(std::size_t i) {
  for (std::size_t e = 0; e < outputs_.size(); ++e) {
    const experts::Expert& expert = ensemble_.experts[e];
    if (!expert.is_view) continue;
    const Block opinion = opinions_.all().row_slice(expert.inputs().front().table, 1);
    link_->to_opinions(expert.form(), outputs(e, i), opinion);
  }
  const ConstBlock components = components_.all().row_slice(i * trust_.cols(), trust_.cols());
  verdicts_[i] = ensemble_.outvoter.judge(*link_, {components, opinions_}, trust_.row(i));
}

void Evaluator::settle_trust(std::size_t i, const float* shown) {
  const std::size_t views = trust_.cols();
  float* effective = effective_trust_[i];
  for (std::size_t v = 0; v < views; ++v) {
    effective[v] = present_[i][v] * shown[v];
    trust_[i][v] = health_[i][v] * shown[v];
  }
  if (link_ != nullptr) outvote(i);
  float best = -1;
  for (std::size_t v = 0; v < views; ++v) {
    if (effective[v] > 0 && !ensemble_.ignores(v)) best = std::max(best, trust_[i][v]);
  }
  if (best < 0) best = std::ranges::max(trust_.row(i));
  trusted_[i] = best >= ensemble_.least_trust ? 1 : 0;
  if (has_trusted_view(i)) std::ranges::copy(trust_.row(i), effective);
  effective[views] = kernels::sum({effective, views}) / static_cast<float>(views);  // of Z
}

// Z is made from each view in proportion to its trust, so it cannot carry a broken one back in.
void Evaluator::run_on_embedding(std::size_t expert, const dataset::CheckedTables& tables,
                                 std::span<const std::size_t> rows) {
  embedding_->z = embedding_->encoder.bottleneck(tables, rows, effective_trust_);
  runner_.run(ensemble_.experts[expert], embedded(rows.size()), outputs_[expert]);
}

experts::Input Evaluator::embedded(std::size_t rows) const {
  return {embedding_->tables, std::span(embedding_->rows).first(rows)};
}

void Evaluator::read(const dataset::CheckedTables& tables, std::span<const std::size_t> rows) {
  const std::size_t views = trust_.cols();
  for (std::size_t v = 0; v < views; ++v) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      health_[i][v] = present_[i][v] = tables[v].has(rows[i]) ? 1 : 0;
      if (ensemble_.detectors.empty() || present_[i][v] == 0) continue;
      health_[i][v] =
          ensemble_.detectors[v].trust(tables[v].values, rows[i], components_.row(i * views + v));
    }
  }
  for (std::size_t e = 0; e < outputs_.size(); ++e) {
    const experts::Expert& expert = ensemble_.experts[e];
    const auto has = [&](std::size_t row) {
      return tables[expert.inputs().front().table].has(row);
    };
    if (expert.is_view && std::ranges::any_of(rows, has))
      runner_.run(expert, {tables, rows}, outputs_[e]);
  }
  withhold(tables, rows, present_);
}

// The views' own experts have spoken. Who is outvoted decides what the joined ones get to see.
void Evaluator::withhold(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                         ConstBlock shown) {
  for (std::size_t i = 0; i < rows.size(); ++i) settle_trust(i, shown[i]);
  for (std::size_t e = 0; e < outputs_.size(); ++e) {
    bool needed = false;
    for (std::size_t i = 0; i < rows.size(); ++i) needed |= expert_trust(e, i) > 0;
    if (!needed || ensemble_.experts[e].is_view) continue;
    if (ensemble_.reads_embedding(ensemble_.experts[e])) {
      run_on_embedding(e, tables, rows);
    } else {
      runner_.run(ensemble_.experts[e], {tables, rows, effective_trust_}, outputs_[e]);
    }
  }
}

}  // namespace manyview::fusion
