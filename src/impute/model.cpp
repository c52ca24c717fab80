#include "impute/model.hpp"

#include <algorithm>
#include <cmath>

#include "base/thread_pool.hpp"
#include "linalg/points.hpp"
#include "metrics/metric.hpp"
#include "options/list.hpp"

namespace manyview::impute {
namespace {

constexpr float unmeasured = 2;  // stands for NaN in a file, since no R² exceeds 1

// The components of those `rows` that have the view, and zeros for the others. With `expected`,
// that stands for the others, and steadies a row with gaps.
Buffer own_components(const Basis& basis, const dataset::CheckedTable& table, const Rows& rows,
                      Buffer expected = {}) {
  Rows places = row_range(0, rows.size());
  std::erase_if(places, [&](std::size_t at) { return !table.has(rows[at]); });
  if (expected.rows() == 0) expected = Buffer(rows.size(), basis.size());
  if (places.empty()) return expected;
  const Buffer own =
      basis.components(basis.scaled(table.values, items_at<std::size_t>(rows, places)),
                       linalg::copy_rows(expected, places));
  for (std::size_t i = 0; i < own.rows(); ++i) std::ranges::copy(own.row(i), expected[places[i]]);
  return expected;
}

std::vector<float> with_marks(std::vector<float> scores) {
  for (float& score : scores)
    score = std::isnan(score) ? unmeasured : score >= unmeasured ? NAN : score;
  return scores;
}

}  // namespace

std::optional<double> Quality::overall() const {
  metrics::Mean mean;
  for (const float score : from_others) {
    if (!std::isnan(score)) mean.add(std::max(score, -1.0F));
  }
  return mean.value();
}

Model Model::fit(const dataset::TrainingData& data, const Rows& rows, const Run& run) {
  const std::size_t views = data.tables.size();
  Model model{data.schema, {}, std::vector<Basis>(views), std::vector<Stack>(views)};
  std::vector<Buffer> components(views), inputs(views);
  parallel_for(run, "finding components", views, [&](std::size_t v) {
    model.bases[v] = Basis::fit(data, v, dataset::rows_in_any(data.tables, {&v, 1}, rows));
    components[v] = own_components(model.bases[v], data.tables[v], rows);
    inputs[v] = model.bases[v].inputs_of(components[v]);
  });
  parallel_for(run, "regressing each view", views, [&](std::size_t v) {
    model.stacks[v] = Stack::fit(v, inputs, components[v], data.tables, rows);
  });
  return model;
}

std::vector<Buffer> Model::components(const dataset::CheckedTables& tables,
                                      const Rows& rows) const {
  std::vector<Buffer> inputs, found;
  for (std::size_t v = 0; v < bases.size(); ++v) {
    inputs.push_back(bases.size() > 1
                         ? bases[v].inputs_of(own_components(bases[v], tables[v], rows))
                         : Buffer());
  }
  for (std::size_t v = 0; v < bases.size(); ++v)
    found.push_back(own_components(bases[v], tables[v], rows,
                                   stacks[v].predict(inputs, bases[v].size(), tables, rows)));
  return found;
}

void save(const Quality& quality, const store::Writer& out) {
  out.floats("from_others", with_marks(quality.from_others));
  out.floats("from_row", with_marks(quality.from_row));
}

void save(const Model& model, const store::Writer& out) {
  options::save_copy(model.options, out.in("options"));
  out.list("view", model.schema);
  out.list("basis", model.bases);
  out.list("stack", model.stacks);
  out.list("quality", model.qualities);
}

Model Model::load(const store::Reader& in) {
  Model model{dataset::load_schema(in), {}};
  options::load(options::list(model.options), in.in("options"));
  for (std::size_t v = 0; v < model.schema.size(); ++v)
    model.bases.push_back(Basis::load(in.in("basis", v), model.schema[v].width));
  for (std::size_t v = 0; v < model.schema.size(); ++v) {
    model.stacks.push_back(Stack::load(in.in("stack", v), model.bases, v));
    const store::Reader own = in.in("quality", v);
    const Quality& quality = model.qualities.emplace_back(
        Quality{with_marks(own.floats("from_others")), with_marks(own.floats("from_row"))});
    own.require(quality.from_others.size() == model.schema[v].width &&
                    quality.from_row.size() == model.schema[v].width,
                "from_row");
  }
  return model;
}

}  // namespace manyview::impute
