#include "cmib/recipe.hpp"

#include <algorithm>

#include "base/messages.hpp"
#include "options/list.hpp"

namespace manyview::cmib {

Recipe make_recipe(const EmbedderOptions& given, const dataset::TrainingData& data) {
  const std::size_t rows = data.rows.size();
  const EmbedderOptions options = options::completed(given, rows);
  Recipe recipe{options, std::vector(data.schema.size(), static_cast<float>(*options.beta))};
  for (const auto& [name, beta] : options.view_beta) {
    const auto view = std::ranges::find(data.schema, name, &ViewSchema::name);
    if (view == data.schema.end())
      refuse("beta is given for '{}', but no view has that name", name);
    recipe.betas[view - data.schema.begin()] = static_cast<float>(beta);
  }
  if (options.preset == Preset::paper) {  // nothing after Z mends it, so the views must agree in it
    recipe.shared_rate_factor = 150;
    recipe.view_dropping = 0.4F;
  }
  recipe.project = options.preset != Preset::paper;
  // A sphere in fewer than three dimensions is a circle, or two points.
  recipe.refine = options.preset != Preset::paper && *options.dim > 2;
  recipe.neighbours = std::min(std::clamp<std::size_t>(rows / 100, 5, 10), rows - 1);
  return recipe;
}

}  // namespace manyview::cmib
