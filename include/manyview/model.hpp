#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "manyview/cohort.hpp"
#include "manyview/options.hpp"
#include "manyview/result.hpp"

namespace manyview {

namespace supervised {
struct Model;
}
namespace cmib {
struct Model;
}
namespace cluster {
struct Model;
}
namespace factors {
struct Model;
}
namespace impute {
struct Model;
}

/// The mean loss of each epoch, for one network or stage.
struct TrainingCurve {
  std::string name{};
  std::vector<float> loss{};
};

/// A trained model of any kind: an immutable value, cheap to copy and safe to share between
/// threads. To use it, convert it to its own class, as in `Regressor(load(path))`.
class Model {
 public:
  /// What was learnt. Only the library can look inside.
  using Fit =
      std::variant<std::shared_ptr<const supervised::Model>, std::shared_ptr<const cmib::Model>,
                   std::shared_ptr<const cluster::Model>, std::shared_ptr<const factors::Model>,
                   std::shared_ptr<const impute::Model>>;

  /// `file` is where it was loaded from, for messages.
  explicit Model(Fit fit, std::string file = {});

  /// "embedder", "clusterer", "factors", "imputer", or the `Task::model` of a supervised one, such
  /// as "classifier".
  [[nodiscard]] std::string_view kind() const;
  [[nodiscard]] const std::vector<ViewSchema>& views() const;
  [[nodiscard]] const std::vector<TrainingCurve>& curves() const;

  [[nodiscard]] const Fit& fit() const { return fit_; }
  /// Null for a model of another kind.
  template <class Kind>
  [[nodiscard]] const Kind* fit() const {
    const auto* held = std::get_if<std::shared_ptr<const Kind>>(&fit_);
    return held != nullptr ? held->get() : nullptr;
  }

  /// Refuses this model, and says which kind is `needed`.
  [[noreturn]] void refuse_kind(std::string_view needed) const;

  /// A text that a front end keeps in the model's file, such as how Python cuts a table into views.
  std::string metadata;

  /// True for a model that was first saved in format 1, 2 or 3. Its file holds data of single
  /// samples, also when it is saved again.
  bool holds_samples = false;

 protected:
  Fit fit_;
  std::string file_;
};

/// Its kind, options, recipe and views, and what its training measured.
[[nodiscard]] std::string describe(const Model& model, Style style = Style::text);

/// Only what its training measured: each source's score and weight, or each view's variance.
[[nodiscard]] std::string describe_training(const Model& model, Style style = Style::text);

}  // namespace manyview
