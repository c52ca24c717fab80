// Every switch of supervised training by the size of the cohort.

#include "supervised/recipe.hpp"

#include <algorithm>
#include <bit>

#include "base/messages.hpp"
#include "experts/kind.hpp"

namespace manyview::supervised {
namespace {

// Each is a number of labelled rows, unless it says otherwise.

// A number is far noisier than a class, and networks learn the noise of so few by heart. Kernels
// take their place.
constexpr std::size_t most_rows_for_view_kernels = 2500;
// Past this, experts that assume less leave the discriminant nothing to add.
constexpr std::size_t most_rows_for_discriminant = 3000;
// With fewer, the kernel sees every row, and finds as much in the joined views at far less cost.
constexpr std::size_t least_rows_for_joined_network = 4096;
// Past this, the networks, which see every row, leave a sample's kernel nothing to add.
constexpr std::size_t most_rows_for_joined_kernel = 12'288;
// One member of all rows answers four times as fast, but few or noisy rows are better served by the
// mean of the folds' members.
constexpr std::size_t least_rows_to_refit = 500;
constexpr std::size_t least_unlabelled_rows_to_embed = 50;
constexpr double held_out_rows_to_end_race = 200;
// Fewer need more passes to take enough steps.
constexpr std::size_t least_rows_for_short_training = 750;
constexpr std::size_t least_rows_for_wide_networks = 3000;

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
  } else if (size.classes == 0) {
    epochs /= 2;
  } else if (!embeds(size) && rows < least_rows_for_wide_networks && rows < 6 * size.columns) {
    const std::size_t least_batch = few ? 32 : 64;
    batch = std::clamp(std::bit_ceil(size.classes), least_batch, usual_batch);
    const auto steps = [&](std::size_t each) {  // in one pass over a fold's rows
      return 1 + rows * 3 / 4 / std::clamp(each, least_batch, usual_batch);
    };
    const std::size_t own_steps = steps(options.batch_size.value_or(batch));
    epochs = (epochs * steps(usual_batch) + own_steps - 1) / own_steps;
  }
  if (!options.epochs) options.epochs = epochs;
  if (!options.batch_size) options.batch_size = batch;
  if (options.hidden.empty()) options.hidden = {2 * batch};
  // The paper cross-validates its learning rate.
  if (!options.learning_rate && options.preset != Preset::paper)
    options.learning_rate = size.classes == 0 ? 3e-3 : 6e-3;
}

void require_experts(const CohortSize& size, const TrainOptions& options) {
  Labels known;
  for (const experts::Kind* kind : experts::kinds()) known.emplace_back(kind->name());
  if (size.classes == 0) std::erase(known, "linear");
  for (const std::string& name : options.experts) {
    if (options.preset == Preset::paper)
      refuse("the preset 'paper' has networks alone; drop the experts, or the preset");
    if (std::ranges::count(known, name) == 0)
      refuse("there is no expert '{}' for this outcome; choose from {}", name, quoted_list(known));
  }
}

}  // namespace

CohortSize::CohortSize(const dataset::TrainingData& data, const experts::Target& target) {
  for (const std::size_t row : data.rows)
    ++(target.strata().codes[row] == dataset::EncodedLabels::none ? unlabelled : labelled);
  if (target.residuals().empty()) classes = target.strata().names.size();
  for (const ViewSchema& view : data.schema) columns += view.width;
  columns /= data.schema.size();
}

Recipe choose_recipe(const CohortSize& size, TrainOptions& options) {
  require_experts(size, options);
  choose_networks(size, options);
  if (options.preset == Preset::paper) return {};
  const std::size_t rows = size.labelled;
  const bool has_classes = size.classes > 0;
  Recipe recipe{options.experts, options.experts, has_classes && rows >= least_rows_to_refit,
                embeds(size), std::min(held_out_rows_to_end_race / static_cast<double>(rows), 1.0)};
  if (!options.experts.empty()) return recipe;
  recipe.view_experts = {has_classes || rows > most_rows_for_view_kernels ? "network" : "kernel",
                         "trees"};
  Labels& joined = recipe.joined_experts;
  if (rows >= least_rows_for_joined_network) joined.emplace_back("network");
  if (rows <= most_rows_for_joined_kernel) joined.emplace_back("kernel");
  if (has_classes && rows <= most_rows_for_discriminant) joined.emplace_back("linear");
  joined.emplace_back("trees");
  return recipe;
}

}  // namespace manyview::supervised
