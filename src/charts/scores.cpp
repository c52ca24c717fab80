#include "charts/scores.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace manyview::charts {
namespace {

std::string spelt(const Score& score, double x) {
  if (score.is_share) return percent(x);
  const double size = std::abs(*score.value);  // an error may be of any size
  return size >= 100 || (size > 0 && size < 1e-3) ? fmt::format("{:.4g}", x)
                                                  : fmt::format("{:.3f}", x);
}

Cell cell(const Score& score) {
  Cell cell = number(text_of(score));
  if (!score.value) return cell;
  if (score.is_share) cell.share = std::max(*score.value, 0.0);
  if (score.lower) {
    cell.spread =
        score.is_share
            ? fmt::format("({:.0f} to {:.0f})", 100 * *score.lower, 100 * *score.upper)
            : fmt::format("({} to {})", spelt(score, *score.lower), spelt(score, *score.upper));
  } else if (score.spread) {
    cell.spread = score.is_share ? fmt::format("± {:.1f}", 100 * *score.spread)
                                 : "± " + spelt(score, *score.spread);
  }
  return cell;
}

}  // namespace

void name_scores(std::span<Scorecard> cards, std::span<const Term> terms) {
  for (Scorecard& card : cards) {
    for (Score& score : card.scores) {
      const auto term = std::ranges::find(terms, score.name, &Term::score);
      if (term == terms.end()) continue;
      score.title = term->title;
      score.meaning = term->meaning;
      score.is_share = term->is_share;
    }
  }
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : noun.ends_with('s') ? "es" : "s");
}

std::string text_of(const Score& score) { return score.value ? spelt(score, *score.value) : "n/a"; }

std::string with_interval(const Score& score) {
  if (!score.lower) return text_of(score);
  return fmt::format("{} ({} to {})", text_of(score), spelt(score, *score.lower),
                     spelt(score, *score.upper));
}

Cell number(std::string text, std::optional<double> share) {
  return {.text = std::move(text), .is_number = true, .share = share};
}

std::vector<Scorecard> ranked(std::vector<Scorecard> cards, std::string_view score) {
  std::erase_if(cards, [&](const Scorecard& card) { return !card[score].value; });
  std::ranges::stable_sort(cards, {}, [&](const Scorecard& card) { return card[score].value; });
  return cards;
}

Card score_table(const Scorecard& card) {
  TextTable table{{"Score", "Value", "Meaning"}};
  for (const Score& score : card.scores) {
    Cell value = cell(score);
    value.share.reset();
    table.rows.push_back(
        {{score.title}, value, {score.value ? score.meaning : score.why_undefined}});
  }
  return {"All scores",
          card.scores.front().lower ? "In brackets is a 95% interval."
                                    : "After ± is the standard deviation between trainings.",
          table};
}

Card card_table(std::string title, std::string caption, std::string subject,
                std::span<const Scorecard> cards, std::span<const std::string_view> shown) {
  TextTable table{{std::move(subject), "Samples"}};
  for (const Scorecard& card : cards) {
    std::vector<Cell> row{{card.name}, number(std::to_string(card.rows))};
    for (const Score& score : card.scores) {
      if (shown.empty() ? score.title.empty() : std::ranges::count(shown, score.name) == 0)
        continue;
      if (table.rows.empty()) table.header.push_back(score.title);
      row.push_back(cell(score));
      const std::string why = fmt::format(" {} is n/a where {}.", score.title, score.why_undefined);
      if (!score.value && caption.find(why) == std::string::npos) caption += why;
    }
    table.rows.push_back(std::move(row));
  }
  return {std::move(title), std::move(caption), table, Width::full};
}

}  // namespace manyview::charts
