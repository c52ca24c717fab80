#include "fusion/ensemble.hpp"

#include <algorithm>

#include "dataset/matching.hpp"

namespace manyview::fusion {

void save(const Ensemble& ensemble, const store::Writer& out) {
  out.list("view", ensemble.schema);
  out.list("expert", ensemble.experts);
  out.list("drift", ensemble.detectors);
  out.list("intake", ensemble.intakes);
  out.set("least_trust", ensemble.least_trust);
  out.set("compensation", ensemble.compensation.exponent);
  if (ensemble.compensation.has_floor) out.count("has_floor", 1);
  save(ensemble.panel, out.in("panel"));
  save(ensemble.outvoter, out.in("outvoter"));
  out.counts("ignored_views", ensemble.ignored_views);
  if (ensemble.embedder) save(*ensemble.embedder, out.in("embedder"));
}

Ensemble Ensemble::load(const store::Reader& in, std::size_t outputs) {
  Ensemble ensemble{dataset::load_schema(in)};
  const std::size_t views = ensemble.schema.size();
  std::vector<std::size_t> widths = dataset::widths_of(ensemble.schema);
  if (in.in("embedder").has("view")) {
    ensemble.embedder = cmib::Model::load(in.in("embedder"));
    in.require(dataset::widths_of(ensemble.embedder->schema) == widths, "embedder.view");
    widths.push_back(ensemble.embedder->dim());
  }
  ensemble.experts = in.list("expert", [&](const store::Reader& expert) {
    return experts::Expert::load(expert, widths, outputs);
  });
  for (const experts::Expert& expert : ensemble.experts) {
    const auto is_embedding = [&](const auto& part) { return part.table == views; };
    in.require(
        !expert.is_view || (expert.inputs().size() == 1 && !ensemble.reads_embedding(expert)),
        "expert");
    in.require(expert.inputs().size() == 1 || std::ranges::none_of(expert.inputs(), is_embedding),
               "expert");
  }
  const std::size_t detectors = in.count("drift");
  in.require(detectors == 0 || detectors == views, "drift");
  std::vector<std::size_t> components;
  for (std::size_t v = 0; v < detectors; ++v) {
    ensemble.detectors.push_back(DriftDetector::load(in.in("drift", v), widths[v]));
    components.push_back(ensemble.detectors.back().components());
  }
  ensemble.outvoter = Outvoter::load(in.in("outvoter"), components);
  ensemble.ignored_views = in.counts("ignored_views");
  in.require(std::ranges::is_sorted(ensemble.ignored_views), "ignored_views");
  ensemble.least_trust = in.number("least_trust", 0, 1);
  ensemble.compensation = {in.number("compensation", 0, 1), in.has("has_floor")};
  ensemble.panel = dataset::Panel::load(in.in("panel"));
  const std::size_t intakes = in.count("intake");
  in.require(intakes == 0 || intakes == views, "intake");
  for (std::size_t v = 0; v < intakes; ++v) {
    ensemble.intakes.push_back({features::Depth::load(in.in("intake", v), widths[v]),
                                features::Ranges::load(in.in("intake", v), widths[v])});
  }
  return ensemble;
}

dataset::CheckedTables Ensemble::match(const Views& views, const Run& run) const {
  dataset::require_consistent(views);
  dataset::CheckedTables tables = panel.sources.empty()
                                      ? dataset::match(schema, views, run)
                                      : dataset::match(schema, panel.narrow(views), run);
  for (std::size_t v = 0; v < intakes.size(); ++v) intakes[v].admit(tables[v], schema[v], run);
  return tables;
}

void Ensemble::fit_ranges(const dataset::TrainingData& data) {
  std::vector<std::vector<bool>> is_read;
  for (const ViewSchema& view : data.schema) is_read.emplace_back(view.width);
  for (const experts::Expert& expert : experts) {
    for (const experts::Member& member : expert.members) {
      for (const auto& [table, scaler] : member.features.parts) {
        for (std::size_t i = 0; i < scaler.outputs(); ++i)
          is_read[table][scaler.column_of(i)] = true;
      }
    }
  }
  for (std::size_t v = 0; v < intakes.size(); ++v) {
    Rows columns = row_range(0, data.mostly_zeros[v] ? 0 : schema[v].width);
    std::erase_if(columns, [&](std::size_t j) {
      return !is_read[v][j] || (!schema[v].columns.empty() && !schema[v].columns[j].levels.empty());
    });
    intakes[v].ranges = features::Ranges::fit(data.tables[v], columns);
  }
}

}  // namespace manyview::fusion
