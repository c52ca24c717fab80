#include "factors/model.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/thread_pool.hpp"
#include "cmib/samples.hpp"
#include "dataset/matching.hpp"
#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"
#include "options/list.hpp"

namespace manyview::factors {
namespace {

constexpr std::size_t most_rows_for_a_mean = 5000;

// T W, and Wᵀ T W, for the noise precisions T.
struct Weighted {
  Buffer loadings, gram;

  explicit Weighted(const ViewFactors& view)
      : loadings(view.loadings), gram(loadings.cols(), loadings.cols()) {
    for (std::size_t j = 0; j < loadings.rows(); ++j) {
      for (float& weight : loadings.row(j)) weight *= view.precisions[j];
    }
    kernels::multiply_transposed(view.loadings, loadings, gram);
  }
};

}  // namespace

// z = (I + Σ Wᵀ T W)⁻¹ Σ Wᵀ T x, over the cells that the row has.
Buffer Model::project(const dataset::CheckedTables& tables, const Rows& rows, const Rows& batch_of,
                      const Run& run) const {
  Buffer scores(rows.size(), size());
  if (size() == 0) return scores;
  const std::vector<Weighted> weighted(views.begin(), views.end());
  parallel_chunks(run, "projecting", rows.size(), 256, [&](std::size_t begin, std::size_t end) {
    std::vector<Buffer> precisions(end - begin);
    for (std::size_t v = 0; v < views.size(); ++v) {
      Rows places = row_range(begin, end);
      std::erase_if(places, [&](std::size_t at) { return !tables[v].has(rows[at]); });
      if (places.empty()) continue;
      const Rows own = items_at<std::size_t>(rows, places);
      features::ScaledRows x(views[v].scaler, tables[v].values, own,
                             items_at<std::size_t>(batch_of, own));
      x.centre(views[v].means);
      Buffer sums(own.size(), size());
      x.multiply(weighted[v].loadings, sums);
      for (std::size_t i = 0; i < own.size(); ++i) {
        kernels::add_scaled(scores.row(places[i]), 1, sums.row(i));
        Buffer& precision = precisions[places[i] - begin];
        if (precision.rows() == 0) precision = Buffer(size(), size());
        Buffer lost(size(), size());
        if (!x.gaps(i).empty()) {
          kernels::multiply_transposed(linalg::copy_rows(views[v].loadings, x.gaps(i)),
                                       linalg::copy_rows(weighted[v].loadings, x.gaps(i)), lost);
        }
        for (std::size_t k = 0; k < size(); ++k) {
          for (std::size_t l = 0; l < size(); ++l)
            precision[k][l] += weighted[v].gram[k][l] - lost[k][l];
        }
      }
    }
    for (std::size_t at = begin; at < end; ++at) {
      if (precisions[at - begin].rows() == 0) {
        std::ranges::fill(scores.row(at), NAN);
        continue;
      }
      Buffer column = linalg::transposed(scores.all().row_slice(at, 1));
      linalg::factor_with_ridge(precisions[at - begin], 1).solve(column);
      for (std::size_t k = 0; k < size(); ++k) scores[at][k] = column[k][0];
    }
  });
  return scores;
}

Buffer Model::project(const Cohort& cohort, const Run& run) const {
  const dataset::CheckedTables tables = dataset::match(schema, cohort.views(), run);
  const Rows rows = row_range(0, cohort.size());
  if (batches.size() > 1 && cohort.info().batches.empty()) {
    warn(run,
         "the model was trained with batches, and these rows have none, so no batch effect is "
         "taken out of them; give each row's batch");
  }
  if (batches.empty() && !cohort.info().batches.empty())
    refuse("the model was trained without batches; leave them out, or train it again with them");
  Labels names = batches;
  const Rows batch_of = place_in_batches(cohort.info(), tables, names, run);
  if (names.size() == batches.size()) return project(tables, rows, batch_of, run);
  note(run, "new to the model, and centred on the rows given: batch {}",
       quoted_list(std::span(names).subspan(batches.size())));
  Model wider = *this;
  for (std::size_t v = 0; v < views.size(); ++v) {
    Rows sources = row_range(0, 1 + batches.size());
    sources.resize(1 + names.size());
    Buffer& means = wider.views[v].means = linalg::copy_rows(views[v].means, sources);
    for (std::size_t batch = 1 + batches.size(); batch < means.rows(); ++batch) {
      Rows own = rows;
      std::erase_if(own,
                    [&](std::size_t row) { return batch_of[row] != batch || !tables[v].has(row); });
      if (own.size() < linalg::least_averaged) continue;
      const features::ScaledRows x(views[v].scaler, tables[v].values,
                                   sample_rows(own, most_rows_for_a_mean, Random(0)));
      const Buffer mean = x.means();
      std::ranges::copy(mean.row(0), means[batch]);
    }
  }
  return wider.project(tables, rows, batch_of, run);
}

Rows place_in_batches(const SampleInfo& info, const dataset::CheckedTables& tables, Labels& names,
                      const Run& run) {
  Rows places(tables.front().present.size());
  const cmib::Batches batches = cmib::sort_into_batches(
      info, dataset::rows_in_any(tables, row_range(0, tables.size()), row_range(0, places.size())));
  Labels small;
  for (std::size_t b = 0; std::size_t known : match_names(batches.names, names)) {
    const Rows& rows = batches.rows[b];
    const std::string& name = batches.names[b++];
    if (known == no_match && rows.size() < linalg::least_averaged) {
      small.push_back(name);
      continue;
    }
    if (known == no_match) {
      known = names.size();
      names.push_back(name);
    }
    for (const std::size_t row : rows) places[row] = known + 1;
  }
  if (!small.empty()) {
    warn(run,
         "a batch of fewer than five samples is not corrected: {}; merge it with the one most like "
         "it",
         quoted_list(small));
  }
  return places;
}

void save(const ViewFactors& view, const store::Writer& out) {
  view.scaler.save_for_distances(out);
  out.tensor("means", view.means);
  out.floats("precisions", view.precisions);
  if (view.explained.empty()) return;
  out.tensor("loadings", view.loadings);
  out.floats("explained", view.explained);
}

void save(const Model& model, const store::Writer& out) {
  options::save_copy(model.options, out.in("options"));
  out.list("view", model.schema);
  out.list("factors", model.views);
  out.set("batches", model.batches);
  out.count("size", model.size());
  if (model.size() > 0) out.floats("stability", model.stability);
}

Model Model::load(const store::Reader& in) {
  Model model{dataset::load_schema(in), {}, in.texts("batches"), {}};
  options::load(options::list(model.options), in.in("options"));
  const std::size_t size = in.count("size", 1000);
  if (size > 0) model.stability = in.floats("stability");
  in.require(model.stability.size() == size, "stability");
  for (std::size_t v = 0; v < model.schema.size(); ++v) {
    const store::Reader own = in.in("factors", v);
    const auto scaler = features::Scaler::load_for_distances(own, model.schema[v].width);
    const std::size_t width = scaler.outputs();
    const ViewFactors& view = model.views.emplace_back(ViewFactors{
        scaler, own.tensor("means", 1 + model.batches.size(), width),
        size > 0 ? own.tensor("loadings", width, size) : Buffer(width, 0), own.floats("precisions"),
        size > 0 ? own.floats("explained") : std::vector<float>()});
    own.require(view.precisions.size() == width && std::ranges::min(view.precisions) >= 0,
                "precisions");
    own.require(view.explained.size() == size, "explained");
  }
  return model;
}

}  // namespace manyview::factors
