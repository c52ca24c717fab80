#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "manyview/model.hpp"
#include "manyview/prediction.hpp"

namespace manyview {

/// One source of the fused answer: a view, or an expert that joins several.
struct SourceSummary {
  std::string name{};
  bool is_view = true;
  std::optional<double> score{};  ///< Alone and out of fold, if it was measured.
  double weight = 0;              ///< Its share of the fused answer. The shares sum to 1, or 0.
};

/// A column that a model with the option `panel` keeps.
struct PanelMarker {
  std::string view{};
  std::string column{};  ///< Its number from 1 when it has no name.
  double frequency = 0;  ///< How often a random half of the training rows chooses it too.
  /// Whether the value, the risk or the odds of `effect_on` go "up" or "down" with it, taken alone.
  /// Empty in a model of release 0.2.
  std::string direction{};
  std::string level{};      ///< Of a category: the clearest, which `direction` is of.
  std::string effect_on{};  ///< Of classes: the clearest, or the second of two.
};

/// What the size of the cohort and the option `experts` decided. The preset `paper` has none, and
/// nor has a model of release 0.2.
struct Recipe {
  Labels view_experts{};    ///< The kinds of expert that are tried on each view alone.
  Labels joined_experts{};  ///< Those that are tried on the useful views side by side.
  bool refits = false;      ///< Whether networks and trees learn once more, from all rows.
  bool embeds = false;      ///< Whether an embedding of all rows serves as one more view.
  /// The share of the labelled rows that are held out before the weaker of rival experts drop out.
  double race_share = 1;
  std::size_t folds = 4;  ///< How many of the four folds the experts are trained and tested on.
};

struct TrainingSummary {
  std::size_t labelled_rows = 0;
  std::size_t unlabelled_rows = 0;
  Recipe recipe{};
  std::vector<SourceSummary> sources{};  ///< The model's views first, in order.
  std::optional<double> score{};         ///< Fused and out of fold, if it was measured.
  std::string score_name{};  ///< What each `score` is, such as "balanced accuracy" or "R²".
  std::vector<TrainingCurve> curves{};
  bool beats_chance = true;          ///< False if training tested that, and warned.
  std::vector<PanelMarker> panel{};  ///< In the order in which they were chosen.
};

/// A model of any outcome: a class, a measurement or survival.
class SupervisedModel : public Model {
 public:
  /// Refuses a model without an outcome, and one of another task than `task` if that is given.
  explicit SupervisedModel(const Model& model, std::string_view task = {});

  /// Learns the cohort's task.
  [[nodiscard]] static SupervisedModel train(const Cohort& cohort, const TrainOptions& options = {},
                                             const Run& run = {});

  /// Takes any subset of the model's views. Views and named columns are matched by name.
  [[nodiscard]] Predictions predict(const Views& views, const PredictOptions& options = {},
                                    const Run& run = {}) const;
  /// The same, as the table that `manyview predict` writes.
  [[nodiscard]] Result predict_table(const Views& views, const PredictOptions& options = {},
                                     const Run& run = {}) const;

  [[nodiscard]] const Task& task() const;
  /// Numbers in numeric order, other names in byte order. None unless the task has classes.
  [[nodiscard]] const Labels& classes() const;
  /// The options in effect, with the preset's values filled in.
  [[nodiscard]] const TrainOptions& options() const;
  [[nodiscard]] const TrainingSummary& summary() const;
  /// Whether it measures trust, conflict and prediction sets. A `paper` model does not: it trusts
  /// each view that is present, reports no conflict, and puts every class in the set.
  [[nodiscard]] bool has_safeguards() const;
};

/// Predicts one sample at a time, with no allocation once warm. Use one for each thread.
class Predictor {
 public:
  explicit Predictor(const SupervisedModel& model, const PredictOptions& options = {});
  Predictor(Predictor&&) noexcept;
  Predictor& operator=(Predictor&&) noexcept;
  ~Predictor();

  /// Takes one row for each of the model's views, in its order; an empty row is a missing view.
  /// The answer is valid until the next call.
  [[nodiscard]] Prediction predict(std::span<const std::span<const float>> rows);
  [[nodiscard]] Prediction predict(std::initializer_list<std::span<const float>> rows) {
    return predict(std::span(rows.begin(), rows.size()));
  }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace manyview
