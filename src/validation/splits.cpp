#include "validation/splits.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <set>

#include "base/messages.hpp"

namespace manyview::validation {
namespace {

using dataset::EncodedLabels;

Rows rows_with_outcome(const EncodedLabels& strata) {
  Rows rows = row_range(0, strata.codes.size());
  std::erase_if(rows, [&](std::size_t row) { return strata.codes[row] == EncodedLabels::none; });
  return rows;
}

// The independent units among the rows that `wanted` picks: groups, and rows without one.
template <class Wanted>
std::size_t count_units(const EncodedLabels& labels, std::span<const int> groups,
                        const Wanted& wanted) {
  std::set<int> seen;
  std::size_t units = 0;
  for (std::size_t row = 0; row < labels.codes.size(); ++row) {
    if (!wanted(labels.codes[row])) continue;
    units +=
        groups.empty() || groups[row] == EncodedLabels::none || seen.insert(groups[row]).second;
  }
  return units;
}

void warn_of_small_classes(const EncodedLabels& labels, std::span<const int> groups,
                           std::size_t folds, Trainings& trainings) {
  const std::string_view unit = groups.empty() ? "sample" : "group";
  std::vector<std::string> lone;
  std::vector<std::string> few;
  for (int label = 0; const std::string& name : labels.names) {
    const std::size_t units = count_units(labels, groups, [&](int code) { return code == label; });
    if (units < folds) (units == 1 ? lone : few).push_back(name);
    ++label;
  }
  if (!lone.empty()) {
    trainings.warn(fmt::format(
        "a class of one {} is never seen by the model that is tested on it, so it counts as "
        "wrong: {}; add {}s, or merge it with another class",
        unit, quoted_list(lone), unit));
  }
  if (!few.empty()) {
    trainings.warn(fmt::format("a class with fewer {}s than the {} folds gets a rough recall: {}",
                               unit, folds, quoted_list(few)));
  }
}

bool has_two_strata(const EncodedLabels& strata, const Rows& rows) {
  std::set<int> seen{EncodedLabels::none};
  return std::ranges::any_of(rows, [&](std::size_t row) {
    seen.insert(strata.codes[row]);
    return seen.size() > 2;
  });
}

// Adds `rows` to those that a fold trains on, unless their group is being tested.
void add_untested(const Rows& rows, std::span<const int> groups, dataset::Fold& fold) {
  std::set<int> tested;
  if (!groups.empty()) {
    for (const std::size_t row : fold.test) tested.insert(groups[row]);
    tested.erase(EncodedLabels::none);
  }
  for (const std::size_t row : rows) {
    if (groups.empty() || !tested.contains(groups[row])) fold.train.push_back(row);
  }
  std::ranges::sort(fold.train);
}

void number_units(const EncodedLabels& strata, std::span<const int> groups, Splits& splits) {
  splits.units.assign(strata.codes.size(), EncodedLabels::none);
  std::map<int, int> numbers;
  for (const std::size_t row : rows_with_outcome(strata)) {
    const int next = static_cast<int>(splits.groups);
    const bool alone = groups.empty() || groups[row] == EncodedLabels::none;
    splits.units[row] = alone ? next : numbers.try_emplace(groups[row], next).first->second;
    if (splits.units[row] == next) ++splits.groups;
  }
}

void plan_folds(const Judge& judge, std::span<const int> groups, const EvaluationOptions& options,
                Random random, Trainings& trainings, Splits& splits) {
  const EncodedLabels& strata = judge.strata();
  const bool has_classes = !judge.classes().empty();
  const std::size_t folds = std::min(options.folds, splits.groups);
  if (folds < 2) {
    refuse("the labelled samples form only 1 group; cross-validation needs at least 2");
  }
  if (folds < options.folds) {
    trainings.warn(fmt::format("{} {} make only {} folds, not {}", folds,
                               groups.empty() ? "samples" : "groups", folds, options.folds));
  }
  if (has_classes) warn_of_small_classes(strata, groups, folds, trainings);
  Rows unlabelled = row_range(0, strata.codes.size());
  std::erase_if(unlabelled, [&](auto row) { return strata.codes[row] != EncodedLabels::none; });
  splits.repeats = options.repeats;
  for (std::size_t repeat = 0; repeat < options.repeats; ++repeat) {
    // Groups that are dealt out by size would fall the same way in every repeat.
    const auto dealing = repeat == 0 ? dataset::Dealing::largest_first : dataset::Dealing::shuffled;
    for (auto& fold : stratified_folds(strata, groups, folds, random.fork(repeat), dealing)) {
      if (has_classes && !has_two_strata(strata, fold.train)) {
        refuse(
            "a fold would train on class '{}' alone; give at least two classes that each have two "
            "samples in different groups",
            strata.names[strata.codes[fold.train.front()]]);
      }
      add_untested(unlabelled, groups, fold);
      splits.folds.push_back(std::move(fold));
    }
  }
}

// Such texts sort by their bytes. "03/04/2021" would not, and can be read in two ways.
bool starts_with_date(std::string_view text) {
  constexpr std::string_view pattern = "0000-00";
  return text.size() >= pattern.size() &&
         std::ranges::equal(pattern, text.substr(0, pattern.size()), [](char wanted, char given) {
           return wanted == '0' ? given >= '0' && given <= '9' : given == wanted;
         });
}

// Each row's place in time. Rows at the same time share one.
std::vector<int> moments_of(const Labels& order, const EncodedLabels& strata) {
  const EncodedLabels moments = dataset::encode_labels(order);
  const bool dates = !moments.names.empty() && starts_with_date(moments.names.front());
  for (std::size_t row = 0; row < order.size(); ++row) {
    if (order[row].empty() && strata.codes[row] == EncodedLabels::none) continue;
    if (dates ? starts_with_date(order[row]) : dataset::as_number(order[row]).has_value()) continue;
    refuse(
        "the order has '{}' for sample number {}; give every sample a number, or every sample a "
        "date such as 2021-03-31",
        order[row], row + 1);
  }
  return moments.codes;
}

// Time is cut into one stretch more than there are folds, and the first is only trained on.
void plan_forward(const EncodedLabels& strata, std::span<const int> groups, const Labels& order,
                  const EvaluationOptions& options, Trainings& trainings, Splits& splits) {
  constexpr std::size_t stretches = 24;
  const std::vector<int> moments = moments_of(order, strata);
  Rows& sequence = splits.sequence = rows_with_outcome(strata);
  std::ranges::stable_sort(sequence, {}, [&](std::size_t row) { return moments[row]; });
  const std::size_t folds = std::min(options.folds, sequence.size());
  const auto start = [&](std::size_t fold) {
    return fold == folds ? INT_MAX : moments[sequence[(fold + 1) * sequence.size() / (folds + 1)]];
  };
  for (std::size_t index = 0; index < folds; ++index) {
    dataset::Fold fold;
    Rows earlier;
    for (std::size_t row = 0; row < moments.size(); ++row) {
      if (moments[row] == EncodedLabels::none || moments[row] >= start(index + 1)) continue;
      if (moments[row] < start(index)) {
        earlier.push_back(row);
      } else if (strata.codes[row] != EncodedLabels::none) {
        fold.test.push_back(row);
      }
    }
    add_untested(earlier, groups, fold);
    if (!fold.test.empty() && has_two_strata(strata, fold.train))
      splits.folds.push_back(std::move(fold));
  }
  if (splits.folds.empty()) {
    refuse(
        "no sample has earlier ones to learn from, of two different outcomes and of other groups; "
        "check the order");
  }
  if (splits.folds.size() < options.folds) {
    trainings.warn(fmt::format("only {} of {} folds have earlier samples to learn from",
                               splits.folds.size(), options.folds));
  }
  if (2 * splits.groups <= sequence.size()) return;  // the caller's groups say what depends
  for (std::size_t at = 0; at < sequence.size(); ++at)
    splits.units[sequence[at]] = static_cast<int>(at * stretches / sequence.size());
}

void adopt_given(const EncodedLabels& strata, std::span<const Split> given, Splits& splits) {
  for (const auto& [train, test] : given) {
    const std::size_t number = splits.folds.size() + 1;
    const std::set trained(train.begin(), train.end());
    dataset::Fold& fold = splits.folds.emplace_back(dataset::Fold{train, {}});
    for (const Rows* side : {&train, &test}) {
      if (!side->empty() && std::ranges::max(*side) < strata.codes.size()) continue;
      refuse("each side of split {} needs some of the rows from 0 to {}", number,
             strata.codes.size() - 1);
    }
    for (const std::size_t row : test) {
      if (trained.contains(row)) refuse("split {} both trains and tests on row {}", number, row);
      if (strata.codes[row] != EncodedLabels::none) fold.test.push_back(row);
    }
    if (fold.test.empty()) refuse("split {} tests no sample that has an outcome", number);
  }
}

// The intraclass correlation: how much more alike two outcomes are within a unit than in general.
double share_between(std::span<const Rows> units, const outcome::Target& target) {
  const std::span<const float> residuals = target.residuals();
  const auto scatter = [&](const Rows& rows) {  // of the number, or of each class's indicator
    std::map<int, double> sums;
    double squares = 0;
    for (const std::size_t row : rows) {
      const double x = residuals.empty() ? 1 : residuals[row];
      sums[residuals.empty() ? target.strata().codes[row] : 0] += x;
      squares += x * x;
    }
    for (const auto& [stratum, sum] : sums) squares -= sum * sum / static_cast<double>(rows.size());
    return squares;
  };
  const Rows all = rows_with_outcome(target.strata());
  double within = 0;
  for (const Rows& rows : units) within += scatter(rows);
  return 1 - within / static_cast<double>(all.size() - units.size()) /
                 (scatter(all) / static_cast<double>(all.size() - 1));
}

}  // namespace

Splits plan_splits(const Judge& judge, const Labels& groups, const Labels& order,
                   bool has_saved_model, const EvaluationOptions& options, Random random,
                   Trainings& trainings) {
  const EncodedLabels& strata = judge.strata();
  const std::vector<int> codes = dataset::encode_labels(groups).codes;
  Splits splits;
  number_units(strata, codes, splits);
  if (splits.groups == 0) refuse("no sample has both a view and a label; check the IDs");
  if (has_saved_model) {
    if (options.retrain || !order.empty() || !options.splits.empty())
      refuse("a saved model is scored as it is, so it takes no order, splits or retraining");
    splits.design = Design::saved_model;
    splits.folds = {{{}, rows_with_outcome(strata)}};
  } else if (!options.splits.empty()) {
    if (!order.empty()) refuse("give either an order or splits, not both");
    splits.design = Design::given;
    adopt_given(strata, options.splits, splits);
  } else if (!order.empty()) {
    splits.design = Design::forward;
    plan_forward(strata, codes, order, options, trainings, splits);
  } else {
    plan_folds(judge, codes, options, random, trainings, splits);
  }
  return splits;
}

Rows permuted_sources(const Splits& splits, const outcome::Target& target, Random random) {
  const EncodedLabels& strata = target.strata();
  Rows sources = row_range(0, strata.codes.size());
  if (const Rows& sequence = splits.sequence; !sequence.empty()) {
    const std::size_t shift = 1 + random.below(sequence.size() - 1);
    for (std::size_t at = 0; at < sequence.size(); ++at)
      sources[sequence[at]] = sequence[(at + shift) % sequence.size()];
    return sources;
  }
  std::vector<Rows> units(splits.groups);
  for (const std::size_t row : rows_with_outcome(strata)) units[splits.units[row]].push_back(row);
  // Outcomes move within a site, but a patient's all go to another patient. A few large sites
  // differ in their outcomes too, and are too few to move.
  std::vector<Rows> donors = units;
  for (Rows& rows : donors) random.shuffle(rows);
  const auto lone = std::ranges::count(units, 1, &Rows::size);
  if (2 * lone > std::ssize(units) ||
      share_between(units, target) > (units.size() < 10 ? 0.5 : 0.15))
    random.shuffle(donors);
  for (std::size_t unit = 0; unit < units.size(); ++unit) {
    for (std::size_t at = 0; const std::size_t row : units[unit])
      sources[row] = donors[unit][at++ % donors[unit].size()];
  }
  return sources;
}

std::vector<Split> following(std::span<const Split> given, const Rows& sources) {
  std::vector<Split> moved;
  for (const auto& [train, test] : given) {
    const std::set trained(train.begin(), train.end()), tested(test.begin(), test.end());
    Split& split = moved.emplace_back();
    for (std::size_t row = 0; row < sources.size(); ++row) {
      if (trained.contains(sources[row])) split.train.push_back(row);
      if (tested.contains(sources[row])) split.test.push_back(row);
    }
  }
  return moved;
}

std::optional<std::string> cut_group(std::span<const Split> given, const Labels& groups) {
  for (const auto& [train, test] : given) {
    std::set<std::string_view> trained;
    for (const std::size_t row : train) {
      if (row < groups.size() && !groups[row].empty()) trained.insert(groups[row]);
    }
    for (const std::size_t row : test) {
      if (row < groups.size() && trained.contains(groups[row])) return groups[row];
    }
  }
  return std::nullopt;
}

}  // namespace manyview::validation
