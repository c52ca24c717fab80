#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fusion/ensemble.hpp"

namespace manyview::fusion {

/// Takes rows from tables to each view's trust and each expert's outputs.
/// It keeps its memory between calls, so each thread has its own.
class Evaluator {
 public:
  /// Without a `link` no view is outvoted.
  Evaluator(const Ensemble& ensemble, std::size_t outputs, std::size_t capacity,
            const experts::Link* link);
  Evaluator(Evaluator&&) noexcept;
  ~Evaluator();

  /// Works on at most `capacity` rows. The functions below are about the i-th of them.
  void read(const dataset::CheckedTables& tables, std::span<const std::size_t> rows);

  /// Takes the rows of the last `read` again, as if they lacked the views whose `shown` is 0.
  void withhold(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                ConstBlock shown);

  [[nodiscard]] std::span<const float> view_trust(std::size_t i) const { return trust_.row(i); }
  [[nodiscard]] bool has_trusted_view(std::size_t i) const { return trusted_[i] != 0; }
  [[nodiscard]] bool has_view(std::size_t i) const;
  [[nodiscard]] Outvoter::Verdict verdict(std::size_t i) const { return verdicts_[i]; }

  /// What each view counts for: its trust, or its presence in a row with no trusted view.
  [[nodiscard]] ConstBlock effective_trust() const { return effective_trust_; }
  [[nodiscard]] float expert_trust(std::size_t expert, std::size_t i) const {
    return ensemble_.experts[expert].trust(effective_trust_[i]);
  }
  /// The share of the experts' weight that counts, from 0 to 1.
  [[nodiscard]] float counted_share(std::size_t i) const;

  /// Of no meaning where the expert has no trust.
  [[nodiscard]] ConstBlock outputs(std::size_t expert, std::size_t i) const {
    return outputs_[expert].all().row_slice(i, 1);
  }

  /// What the expert of the embedding read. Only for an ensemble that has one.
  [[nodiscard]] experts::Input embedded(std::size_t rows) const;

 private:
  struct Embedding;

  void settle_trust(std::size_t i, const float* shown);
  void outvote(std::size_t i);
  void run_on_embedding(std::size_t expert, const dataset::CheckedTables& tables,
                        std::span<const std::size_t> rows);

  const Ensemble& ensemble_;
  const experts::Link* link_;  // null when no view can be outvoted
  experts::Runner runner_;
  std::unique_ptr<Embedding> embedding_;

  // A row for each sample, a column for each view.
  Buffer present_;
  Buffer health_;  // the trust of each view on its own
  Buffer trust_;
  Buffer effective_trust_;

  std::vector<std::uint8_t> trusted_;
  std::vector<Outvoter::Verdict> verdicts_;
  Buffer components_;            // a row for each view of each sample
  Buffer opinions_;              // a row for each view of one sample
  std::vector<Buffer> outputs_;  // for each expert
};

}  // namespace manyview::fusion
