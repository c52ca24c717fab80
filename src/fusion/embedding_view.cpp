#include "fusion/embedding_view.hpp"

#include "base/messages.hpp"
#include "cmib/encoder.hpp"
#include "cmib/train.hpp"
#include "linalg/points.hpp"

namespace manyview::fusion {

std::optional<cmib::Model> add_embedding_view(experts::Problem& problem, const Run& run) {
  if (!problem.uses("embedding") || !problem.recipe.embeds) return std::nullopt;
  dataset::TrainingData& data = problem.data;
  const std::size_t unlabelled = data.rows.size() - problem.labelled.size();
  note(run, "{} of {} rows have no label, so an embedding of all rows serves as one more view",
       unlabelled, data.rows.size());
  const EmbedderOptions options{.seed = problem.seed, .hidden = problem.hidden};
  cmib::Model model = cmib::train(data, options, run).model;

  dataset::CheckedTable z{{}, std::vector<std::uint8_t>(problem.target->strata().codes.size())};
  for (const std::size_t row : data.rows) z.present[row] = 1;
  z.values = linalg::to_matrix(cmib::encode(model, cmib::Representation::bottleneck, data.tables,
                                            row_range(0, z.present.size()), run));
  data.tables.push_back(std::move(z));
  data.schema.push_back({"embedding", model.dim()});
  data.mostly_zeros.push_back(false);
  return model;
}

}  // namespace manyview::fusion
