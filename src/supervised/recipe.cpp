// Every switch of supervised training by the size of the cohort.

#include "supervised/recipe.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "base/messages.hpp"
#include "experts/kind.hpp"

namespace manyview::supervised {
namespace {

// Each is a number of labelled rows, unless it says otherwise.

// Up to this many, a kernel finds as much in the joined views as a network, at far less cost. A
// number is far noisier than a class, and networks learn the noise of so few by heart, so there
// kernels serve each view too. Past it, the others leave the discriminant nothing to add.
constexpr std::size_t most_rows_for_kernels = 2500;
// Once the folds have held out this many, another would change no choice.
constexpr std::size_t enough_held_out_rows = 1500;
// One member of all rows answers four times as fast, but few or noisy rows are better served by the
// mean of the folds' members.
constexpr std::size_t least_rows_to_refit = 500;
constexpr std::size_t least_unlabelled_rows_to_embed = 50;
constexpr double held_out_rows_to_end_race = 200;
// Fewer need more passes to take enough steps.
constexpr std::size_t least_rows_for_short_training = 750;
constexpr std::size_t most_narrow_steps = 720;  // of a network with few rows for each column

bool embeds(const CohortSize& size) {
  return size.unlabelled >= std::max(least_unlabelled_rows_to_embed, size.labelled);
}

// With few rows for each column, a network finds little that is not linear. A narrow one is then as
// good, and smaller batches let it take as many steps in fewer passes. An embedding of unlabelled
// rows shares these widths, and needs them whole.
void choose_networks(const CohortSize& size, TrainOptions& options) {
  constexpr std::size_t usual_batch = 128;
  const std::size_t rows = size.labelled;
  const bool few = rows < least_rows_for_short_training;
  std::size_t epochs = few ? 80 : std::clamp<std::size_t>(1'000'000 / rows, 4, 40);
  std::size_t batch = usual_batch;
  if (options.preset == Preset::paper) {
    epochs = 100;
  } else if (size.classes > 0 && !embeds(size) && rows < 6 * size.columns) {
    const std::size_t least_batch = few ? 32 : 64;
    batch = std::clamp(std::bit_ceil(size.classes), least_batch, usual_batch);
    const auto steps = [&](std::size_t each) {  // in one pass over a fold's rows
      return 1 + rows * 3 / 4 / std::clamp(each, least_batch, usual_batch);
    };
    const std::size_t own_steps = steps(options.batch_size.value_or(batch));
    epochs = (std::min(epochs * steps(usual_batch), most_narrow_steps) + own_steps - 1) / own_steps;
  }
  if (!options.epochs) options.epochs = epochs;
  if (!options.batch_size) options.batch_size = batch;
  if (options.hidden.empty()) options.hidden = {2 * batch};
  // The paper cross-validates its learning rate.
  if (!options.learning_rate && options.preset != Preset::paper) options.learning_rate = 6e-3;
}

void require_experts(const CohortSize& size, const TrainOptions& options) {
  Labels known;
  for (const experts::Kind* kind : experts::kinds()) known.emplace_back(kind->name());
  if (size.classes == 0) std::erase(known, "discriminant");
  for (const std::string& name : options.experts) {
    if (options.preset == Preset::paper)
      refuse("the preset 'paper' has networks alone; drop the experts, or the preset");
    if (std::ranges::count(known, name) == 0)
      refuse("there is no expert '{}' for this outcome; choose from {}", name, quoted_list(known));
  }
}

}  // namespace

CohortSize::CohortSize(const dataset::TrainingData& data, const outcome::Target& target,
                       const Labels& groups) {
  for (const std::size_t row : data.rows)
    ++(target.strata().codes[row] == dataset::EncodedLabels::none ? unlabelled : labelled);
  if (target.residuals().empty()) classes = target.strata().names.size();
  for (const ViewSchema& view : data.schema) columns += view.width;
  columns /= data.schema.size();
  const std::vector<std::size_t> sizes = target.strata().counts();
  telling = std::min(labelled, target.balances_strata() ? sizes.size() * std::ranges::min(sizes)
                                                        : 3 * (labelled - std::ranges::max(sizes)));
  if (!groups.empty()) telling = std::min(telling, std::set(groups.begin(), groups.end()).size());
}

Recipe choose_recipe(const CohortSize& size, TrainOptions& options) {
  require_experts(size, options);
  choose_networks(size, options);
  if (options.preset == Preset::paper) return {};
  const std::size_t rows = size.labelled;
  const bool has_classes = size.classes > 0;
  Recipe recipe{options.experts, options.experts, has_classes && rows >= least_rows_to_refit,
                embeds(size), std::min(held_out_rows_to_end_race / static_cast<double>(rows), 1.0)};
  while (recipe.folds > 1 && (recipe.folds - 1) * size.telling >= 4 * enough_held_out_rows)
    --recipe.folds;
  recipe.refits |= recipe.folds < 4;
  if (!options.experts.empty()) return recipe;
  const char* smooth = rows <= most_rows_for_kernels ? "kernel" : "network";
  recipe.view_experts =
      has_classes ? Labels{"network", "trees"} : Labels{"linear", smooth, "trees"};
  recipe.joined_experts = {"linear", smooth, "trees"};
  if (has_classes && rows <= most_rows_for_kernels)
    recipe.joined_experts.emplace_back("discriminant");
  return recipe;
}

}  // namespace manyview::supervised
