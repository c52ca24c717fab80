#include "dataset/schema.hpp"

#include <algorithm>
#include <cmath>

#include "base/limits.hpp"
#include "base/messages.hpp"
#include "dataset/levels.hpp"
#include "linalg/least_mean.hpp"

namespace manyview {
namespace dataset {
namespace {

std::string name_of(const Views& views, std::size_t index) {
  return views[index].name.empty() ? fmt::format("view{}", index + 1) : views[index].name;
}

std::vector<float> least_values(const View& view) {
  if (view.columns.empty() || view.values.is_sparse()) return {};
  std::vector<linalg::LeastMean> least(view.values.cols());
  std::vector<float> cells(least.size());
  for (std::size_t row = 0; row < view.values.rows(); ++row) {
    view.values.read_row(row, cells);
    for (std::size_t i = 0; i < cells.size(); ++i) least[i].add(cells[i]);
  }
  for (std::size_t i = 0; i < cells.size(); ++i)
    cells[i] = std::isnan(least[i].mean()) ? 0 : least[i].mean();
  return cells;
}

ViewSchema load_view_schema(const store::Reader& in) {
  ViewSchema schema{.name = in.text("name"), .width = in.count("width", limits::columns)};
  for (std::string& name : in.texts("columns")) {
    const std::string index = std::to_string(schema.columns.size());
    const store::Reader levels = in.in("levels");
    schema.columns.push_back(
        {std::move(name), levels.has(index) ? levels.texts(index) : store::Texts()});
  }
  in.require(schema.width > 0 && (schema.columns.empty() || schema.columns.size() == schema.width),
             "columns");
  if (in.has("has_least")) schema.least = in.floats("least");
  in.require(schema.least.empty() || schema.least.size() == schema.columns.size(), "least");
  if (in.has("missing")) schema.reading = {in.texts("missing"), in.texts("long_columns")};
  return schema;
}

}  // namespace

void require_consistent(const Views& views) {
  if (views.empty()) refuse("no view was given; give at least one");
  if (views.size() > limits::views) {
    refuse("{} views are past the limit of {}; join some of them", views.size(), limits::views);
  }
  for (std::size_t v = 0; v < views.size(); ++v) {
    const View& view = views[v];
    const std::string name = name_of(views, v);
    if (view.values.rows() != views[0].values.rows()) {
      refuse(
          "view '{}' has {} rows but view '{}' has {}; give every view one row for each sample, "
          "all NaN where the sample lacks it",
          name, view.values.rows(), name_of(views, 0), views[0].values.rows());
    }
    if (view.values.cols() == 0) refuse("view '{}' has no columns; leave it out", name);
    if (!view.columns.empty() && view.columns.size() != view.values.cols()) {
      refuse("view '{}' has {} columns but describes {}; describe all or none", name,
             view.values.cols(), view.columns.size());
    }
    for (std::size_t earlier = 0; earlier < v; ++earlier) {
      if (name_of(views, earlier) == name) refuse("two views are named '{}'; rename one", name);
    }
  }
}

TrainingData prepare_training(const Views& views) {
  (void)simd_target();  // refuses a mistyped MANYVIEW_SIMD
  require_consistent(views);
  TrainingData data;
  for (std::size_t v = 0; v < views.size(); ++v) {
    const ViewSchema& schema =
        data.schema.emplace_back(ViewSchema{name_of(views, v), views[v].values.cols(),
                                            without_rare_levels(views[v]), least_values(views[v])});
    const CheckedTable& table = data.tables.emplace_back(make_table(views[v].values, schema));
    if (std::ranges::count(table.present, 1) == 0) {
      refuse("view '{}' has no value in any row; leave it out", schema.name);
    }
    data.mostly_zeros.push_back(is_mostly_zeros(table, schema));
  }
  data.rows =
      rows_in_any(data.tables, row_range(0, views.size()), row_range(0, views[0].values.rows()));
  if (data.rows.size() < 2) refuse("there is only 1 sample; learning needs at least 2");
  return data;
}

void require_overlap(const TrainingData& data) {
  for (std::size_t v = 0; v < data.tables.size() && data.tables.size() > 1; ++v) {
    Rows others = row_range(0, data.tables.size());
    std::erase(others, v);
    if (rows_in_any(data.tables, others, rows_in_any(data.tables, {&v, 1}, data.rows)).empty())
      refuse("view '{}' shares no sample with the others; check its IDs, or leave it out",
             data.schema[v].name);
  }
}

void remember_reading(Schema& schema, const Cohort& cohort) {
  for (std::size_t v = 0; v < cohort.views().size(); ++v) {
    const auto own = std::ranges::find(schema, name_of(cohort.views(), v), &ViewSchema::name);
    if (own != schema.end()) own->reading = cohort.sources().views[v].reading;
  }
}

void compress_sparse_views(TrainingData& data) {
  for (std::size_t v = 0; v < data.tables.size(); ++v) {
    if (data.mostly_zeros[v]) data.tables[v] = compressed(data.tables[v]);
  }
}

Views select_rows(const Views& views, std::span<const std::size_t> rows) {
  Views selected = views;
  for (View& view : selected) view.values = view.values.select_rows(rows);
  return selected;
}

std::vector<std::size_t> widths_of(const Schema& schema) {
  std::vector<std::size_t> widths(schema.size());
  std::ranges::transform(schema, widths.begin(), &ViewSchema::width);
  return widths;
}

Schema load_schema(const store::Reader& in) {
  (void)simd_target();  // refuses a mistyped MANYVIEW_SIMD
  Schema schema = in.list("view", load_view_schema);
  in.require(!schema.empty() && schema.size() <= limits::views, "view");
  return schema;
}

}  // namespace dataset

void save(const ViewSchema& schema, const store::Writer& out) {
  out.set("name", schema.name);
  out.count("width", schema.width);
  store::Texts names;
  for (const Column& column : schema.columns) {
    if (!column.levels.empty()) out.in("levels").set(std::to_string(names.size()), column.levels);
    names.push_back(column.name);
  }
  out.set("columns", std::move(names));
  if (const auto& [missing, long_columns] = schema.reading;
      missing.size() + long_columns.size() > 0) {
    out.set("missing", missing);
    out.set("long_columns", long_columns);
  }
  if (schema.least.empty()) return;
  out.count("has_least", 1);
  out.floats("least", schema.least);
}

}  // namespace manyview
