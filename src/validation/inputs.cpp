#include "validation/inputs.hpp"

#include <cmath>

#include "base/messages.hpp"
#include "features/scaler.hpp"
#include "linalg/quantile.hpp"
#include "options/list.hpp"

namespace manyview::validation {
namespace {

// Rows are compared within their stratum, or a file that is sorted by class would look like this.
bool has_close_neighbours(const dataset::TrainingData& data, std::size_t view,
                          const dataset::EncodedLabels& strata) {
  constexpr std::size_t most_pairs = 300, least_pairs = 30, least_columns = 3;
  const dataset::CheckedTable& table = data.tables[view];
  if (data.mostly_zeros[view] || table.values.cols() < least_columns) return false;
  std::vector<Rows> sequences(strata.names.size());
  Rows rows;
  for (const std::size_t row : data.rows) {
    if (!table.has(row) || strata.codes[row] == dataset::EncodedLabels::none) continue;
    sequences[strata.codes[row]].push_back(row);
    rows.push_back(row);
  }
  if (rows.size() < least_pairs) return false;
  const auto scaler = features::Scaler::fit(features::Scale::z_scores, table.values,
                                            sample_rows(rows, most_pairs, Random(0)),
                                            features::encode_columns(data.schema[view]));
  const auto squared_distance = [&](std::size_t one, std::size_t other) {
    const std::span<const float> first = scaler.apply(scaler.read(table.values, one));
    const std::vector<float> kept(first.begin(), first.end());
    float sum = 0;
    for (std::size_t j = 0; const float z : scaler.apply(scaler.read(table.values, other)))
      sum += static_cast<float>(std::pow(z - kept[j++], 2));
    return sum;
  };
  std::vector<float> near, far;
  Random random(0);
  for (const Rows& own : sequences) {
    for (std::size_t at = 1; at < own.size(); at += 1 + rows.size() / most_pairs) {
      near.push_back(squared_distance(own[at], own[at - 1]));
      far.push_back(
          squared_distance(own[at], own[(at + 1 + random.below(own.size() - 1)) % own.size()]));
    }
  }
  return near.size() >= least_pairs && linalg::quantile(near, 0.5) < linalg::quantile(far, 0.5) / 4;
}

}  // namespace

dataset::TrainingData check_call(const Views& views, const EvaluationOptions& options,
                                 Trainings& trainings) {
  options::completed(options);
  dataset::TrainingData data = dataset::prepare_training(views);
  const std::size_t rows = views.front().values.rows();
  if (data.rows.size() < rows) {
    trainings.warn(
        fmt::format("samples left out because they have no view: {}", rows - data.rows.size()));
  }
  return data;
}

Labels with_related_grouped(const dataset::TrainingData& data, const dataset::EncodedLabels& strata,
                            features::Kinship kinship, const Labels& groups, Trainings& trainings) {
  const std::vector<int> given = dataset::encode_labels(groups).codes;
  std::vector<int> codes = given;
  features::group_related(data, strata, kinship, codes, trainings.preparation());
  if (codes == given) return groups;
  Labels merged;
  for (const int code : codes) merged.push_back(std::to_string(code));
  return merged;
}

void warn_of_sequence(const dataset::TrainingData& data, const dataset::EncodedLabels& strata,
                      Trainings& trainings) {
  std::vector<std::string> names;
  for (std::size_t v = 0; v < data.tables.size(); ++v) {
    if (has_close_neighbours(data, v, strata)) names.push_back(data.schema[v].name);
  }
  if (names.empty()) return;
  trainings.warn(fmt::format(
      "neighbouring rows are near copies in {}, so random folds make the scores too high; give "
      "their time with --order, or their source with --groups (in a program: order, groups)",
      quoted_list(names)));
}

}  // namespace manyview::validation
