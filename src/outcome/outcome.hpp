#pragma once

#include <memory>

#include "dataset/leaks.hpp"
#include "dataset/outcomes.hpp"
#include "fusion/evaluator.hpp"
#include "manyview/supervised.hpp"
#include "metrics/regression.hpp"

// An outcome owns all that is particular to it. The rest knows it through these interfaces and
// `Judge`, and asks no more of it than whether it has classes.
namespace manyview::outcome {

struct Answer : Prediction {
  float counted_share = 0;  ///< Of the experts' weight: how much of it spoke.
};

/// Fuses what the experts say of the i-th row that an evaluator has read. It keeps its memory
/// between calls, so each thread has its own.
class Answerer {
 public:
  virtual ~Answerer() = default;

  /// Valid until the next call.
  [[nodiscard]] virtual Answer answer(const fusion::Evaluator& evaluator, std::size_t i) = 0;

  /// What to explain: writes the weights of a sum of the fused outputs, and returns the position
  /// among `Calibration::sides` that the row counts towards. That is its `label`, if it has one.
  [[nodiscard]] virtual std::size_t contrast(const fusion::Evaluator& evaluator, std::size_t i,
                                             std::optional<std::size_t> label,
                                             std::span<float> weights) = 0;
};

/// The part of a model that turns its experts' outputs into an answer.
class Calibration {
 public:
  virtual ~Calibration() = default;

  [[nodiscard]] virtual std::size_t outputs() const = 0;
  /// Null when the experts' evidence is summed, as in the SMDC paper, and not pooled.
  [[nodiscard]] virtual const experts::Link* link() const = 0;
  /// The groups of rows that an explanation tells apart.
  [[nodiscard]] virtual const Labels& sides() const = 0;
  [[nodiscard]] virtual const Labels& classes() const = 0;

  [[nodiscard]] virtual std::unique_ptr<Answerer> answerer(const fusion::Ensemble& ensemble,
                                                           double coverage) const = 0;

  /// The columns of an answer.
  [[nodiscard]] virtual Result columns(const Predictions& predictions,
                                       const PredictOptions& options, const Run& run) const = 0;

  virtual void save(const store::Writer& out) const = 0;
};

/// What models said of rows that they were not trained on.
struct HeldOutOpinions {
  Rows rows{};
  std::vector<float> weights{};  ///< Of each of `rows`.
  Buffer opinions{};             ///< The same, pooled.
  std::optional<double> score{};
};

struct HeldOutAnswers : HeldOutOpinions {
  Predictions predictions{};            ///< Of `rows`, and then of each copy with views withheld.
  std::vector<float> counted_shares{};  ///< One for each of `predictions`.
};

/// The known outcomes of the training rows: their loss, and how to calibrate a model on them.
class Target : public experts::Target {
 public:
  /// What `score` is called.
  [[nodiscard]] virtual std::string score_name() const = 0;
  /// As `experts::Problem::balances_strata`.
  [[nodiscard]] virtual bool balances_strata() const { return false; }
  /// How many copies of the held-out rows `calibrate` wants, with views withheld.
  [[nodiscard]] virtual std::size_t withheld_copies(std::size_t /*rows*/) const { return 0; }

  /// The same outcomes on a scale that may suit them better, such as logarithms. Held-out rows
  /// choose between the two by their `log_likelihood`, which is in the outcomes' own units.
  [[nodiscard]] virtual std::shared_ptr<const Target> on_other_scale() const { return nullptr; }
  [[nodiscard]] virtual double log_likelihood(const Rows& /*rows*/, ConstBlock /*opinions*/) const {
    return 0;
  }
  /// Says what is to be said of the scale that was chosen.
  virtual void report(const Run& /*run*/) const {}

  /// What answers the held-out rows.
  [[nodiscard]] virtual std::shared_ptr<const Calibration> uncalibrated() const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Calibration> calibrate(
      const HeldOutAnswers& held_out) const = 0;

  /// Takes the i-th answer of any model of this outcome to this target's scale. `opinion` is 0.
  virtual void to_opinion(const Predictions& predictions, std::size_t i,
                          std::span<float> opinion) const = 0;

  /// A panel's columns were chosen with every outcome, so its model's own folds gave it a
  /// `flattered` score and calibration. In the `nested` folds each chose its own columns.
  [[nodiscard]] virtual std::shared_ptr<const Calibration> recalibrate(
      const Calibration& calibration, double flattered, const HeldOutOpinions& nested) const = 0;
};

class Judge;

/// One kind of outcome. A new one derives from this, and joins the list in `kinds.cpp`.
class Kind : public Task {
 public:
  explicit Kind(Task task) : Task(std::move(task)) {}
  virtual ~Kind() = default;

  /// For a cohort that is being built, whose numbers are in `values` by now: refuses outcomes that
  /// cannot be learnt, and warns of doubtful ones.
  virtual void check(const SampleInfo& info, const dataset::Place& place, const Run& run) const = 0;

  /// What no column should give away.
  [[nodiscard]] virtual std::vector<dataset::Aspect> aspects(const SampleInfo& info) const = 0;

  /// What a marker is tested against: one for each class, or one in all. None if nothing differs.
  [[nodiscard]] virtual std::vector<metrics::Response> responses(const SampleInfo& info) const = 0;

  /// `usable` are the rows that have a view, and the preset's `options` are filled in.
  [[nodiscard]] virtual std::shared_ptr<const Target> target(const SampleInfo& info,
                                                             const Rows& usable,
                                                             const TrainOptions& options,
                                                             const Run& run) const = 0;

  /// `saved` is of the model to be scored, or null when models are trained on these rows.
  [[nodiscard]] virtual std::unique_ptr<Judge> judge(const SampleInfo& info, const Rows& usable,
                                                     const Calibration* saved) const = 0;

  [[nodiscard]] virtual std::shared_ptr<const Calibration> load(
      const store::Reader& in, const TrainOptions& options) const = 0;
};

[[nodiscard]] std::span<const Kind* const> kinds();
/// Refuses an unknown task.
[[nodiscard]] const Kind& kind_of(std::string_view task);

/// For `Calibration::columns`: one field of each answer.
template <class Field>
void add_column(Result& table, std::string name, const Predictions& all,
                Field Prediction::* field) {
  table.add(std::move(name), [&](std::size_t row) { return all[row].*field; });
}

/// The same for a list, with a column for each of its `names`.
void add_columns(Result& table, const std::string& prefix, const Labels& names,
                 const Predictions& all, std::span<const float> Prediction::* field);

}  // namespace manyview::outcome
