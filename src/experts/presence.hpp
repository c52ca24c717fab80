#pragma once

#include <memory>

#include "dataset/checked_table.hpp"
#include "experts/target.hpp"

namespace manyview::experts {

/// Whether a sample has a view may follow its outcome, as when mostly cases get an assay. New
/// samples will be collected otherwise, so the rows are weighted until it does not.
class Presence {
 public:
  Presence() = default;
  Presence(const dataset::CheckedTables& views, const Target& target, const Rows& labelled);

  /// Whether having this view follows the outcome. A table past the views stands for them all.
  [[nodiscard]] bool tells(std::size_t table) const;
  /// Whether some outcome lacks the view altogether, so that no weights can help, and it is left
  /// out.
  [[nodiscard]] bool is_hopeless(std::size_t view) const { return state(view) == State::hopeless; }
  /// The same, but too many rows have no other view.
  [[nodiscard]] bool is_needed(std::size_t view) const { return state(view) == State::needed; }
  /// Whether its weights would waste over half of the rows of an expert that joins views.
  [[nodiscard]] bool is_costly(std::size_t view) const { return state(view) >= State::costly; }

  /// A factor for each row, under which having any of `tables` says nothing of the outcome.
  /// Empty when it says nothing as it is.
  [[nodiscard]] std::vector<float> factors(std::span<const std::size_t> tables) const;

 private:
  enum class State { harmless, telling, costly, needed, hopeless };
  struct OfView {
    State state = State::harmless;
    std::vector<std::uint8_t> present{};
  };

  [[nodiscard]] State state(std::size_t view) const {
    return view < views_.size() ? views_[view].state : State::harmless;
  }

  std::vector<OfView> views_;
  dataset::EncodedLabels strata_;
};

/// `target` with each row's weight times its factor.
[[nodiscard]] std::shared_ptr<const Target> reweighted(std::shared_ptr<const Target> target,
                                                       std::vector<float> factors);

}  // namespace manyview::experts
