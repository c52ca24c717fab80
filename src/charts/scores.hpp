#pragma once

#include <span>
#include <string_view>

#include "manyview/evaluate.hpp"

// Scores as words and as tables.
namespace manyview::charts {

/// How a score is shown.
struct Term {
  /// `neither` is for what judges no prediction.
  enum class Better { lower = -1, neither, higher };

  std::string_view score;
  std::string_view title;
  std::string_view meaning{};
  bool is_share = true;
  Better better = Better::higher;
};

/// Gives each score that has a term its title and meaning.
void name_scores(std::span<Scorecard> cards, std::span<const Term> terms);

/// "93.4%"
[[nodiscard]] std::string percent(double share);
/// "1 view", "2 views", "2 classes"
[[nodiscard]] std::string count_of(std::size_t count, std::string_view noun);
/// "93.4%", "0.812" or "n/a"
[[nodiscard]] std::string text_of(const Score& score);
/// "93.4% (88.1% to 96.5%)"
[[nodiscard]] std::string with_interval(const Score& score);

[[nodiscard]] Cell number(std::string text, std::optional<double> share = {});

/// The cards on which `score` is defined, from its lowest value to its highest.
[[nodiscard]] std::vector<Scorecard> ranked(std::vector<Scorecard> cards, std::string_view score);

/// A row for each score.
[[nodiscard]] Card score_table(const Scorecard& card);

/// A row for each card, under the heading `subject`. A column for each score that has a title, or
/// only for those `shown`.
[[nodiscard]] Card card_table(std::string title, std::string caption, std::string subject,
                              std::span<const Scorecard> cards,
                              std::span<const std::string_view> shown = {});

}  // namespace manyview::charts
