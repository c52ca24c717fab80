#pragma once

#include <span>
#include <string>
#include <vector>

#include "experts/expert.hpp"
#include "experts/problem.hpp"

namespace manyview::experts {

class Kind;

/// How to build one expert. Plans of one name are rivals, of which the best is kept.
struct Plan {
  const Kind* kind = nullptr;
  std::string name;
  std::vector<std::size_t> tables;
  features::Scale scale = features::Scale::z_scores;
  float penalty = 0;         ///< For a kind that has one.
  bool by_relevance = true;  ///< Whether columns are scaled by how much they tell.
  std::size_t rounds = 0;    ///< Of boosting, once the folds have found how many serve.

  [[nodiscard]] bool differs_only_in_penalty(Plan other) const {
    other.penalty = penalty;
    return other == *this;
  }
  bool operator==(const Plan&) const = default;
};

struct Fitted {
  Member member;
  std::vector<float> curve{};  ///< The loss of each epoch, if it has epochs.
  std::size_t rounds = 0;      ///< Of boosting.
};

/// One way to learn, such as networks. A new one derives from this and `Estimator`, and joins the
/// list in `kinds()`. The recipe says when it is tried.
class Kind {
 public:
  virtual ~Kind() = default;

  /// As a model file names it.
  [[nodiscard]] virtual std::string_view name() const = 0;

  /// The experts to try on one table alone. The best of all kinds speaks for that table.
  [[nodiscard]] virtual std::vector<Plan> plans_for(const Problem& problem,
                                                    std::size_t table) const = 0;

  /// The experts to try on the useful views side by side.
  [[nodiscard]] virtual std::vector<Plan> joined_plans(
      const Problem& problem, std::span<const std::size_t> views) const = 0;

  /// Whether one member that learns from all rows replaces those of the folds in the final model.
  [[nodiscard]] virtual bool refits(const Problem& problem) const { return problem.recipe.refits; }

  /// Whether its answers move in steps. It then speaks for a view only if it is clearly the best.
  [[nodiscard]] virtual bool is_rough() const { return false; }

  /// Whether it is cheap and finds interactions, and so can tell which views matter only together.
  [[nodiscard]] virtual bool screens_views() const { return false; }

  /// In proportion to the time that `fit` takes, for the progress bar.
  [[nodiscard]] virtual double cost(const Problem& problem, const Plan& plan) const = 0;

  /// Learns from `rows` alone, scalers included, on the calling thread. The `plans` differ only in
  /// their penalty, and so can share most of the work. `share` is that of one.
  [[nodiscard]] virtual std::vector<Fitted> fit(const Problem& problem, std::span<const Plan> plans,
                                                const Rows& rows, Random random,
                                                nn::Share share) const = 0;

  /// Refuses an estimator whose shape is not `inputs` by `outputs`.
  [[nodiscard]] virtual std::shared_ptr<const Estimator> load(const store::Reader& in,
                                                              const features::Features& inputs,
                                                              std::size_t outputs) const = 0;
};

/// One whose estimators are of the class `Own`, which loads itself.
template <class Own>
class KindOf : public Kind {
  [[nodiscard]] std::shared_ptr<const Estimator> load(const store::Reader& in,
                                                      const features::Features& inputs,
                                                      std::size_t outputs) const final {
    return std::make_shared<Own>(Own::load(in, inputs, outputs));
  }
};

[[nodiscard]] std::span<const Kind* const> kinds();
/// One that exists.
[[nodiscard]] const Kind& kind_named(std::string_view name);

/// The plan's tables at the plan's scale, fitted on `rows`. Dense columns are scaled by their
/// relevance, and each table keeps at most its `most_columns` most relevant.
[[nodiscard]] features::Features fit_features(const Problem& problem, const Plan& plan,
                                              const Rows& rows, std::size_t most_columns);

}  // namespace manyview::experts
