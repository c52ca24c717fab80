#include "manyview/table.hpp"

#include "base/messages.hpp"
#include "dataset/join.hpp"

namespace manyview {

JoinedViews join(const std::vector<Table>& tables, const Run& run) {
  if (tables.empty()) refuse("no table was given; give at least one");
  std::vector<dataset::JoinPart> parts;
  for (const Table& table : tables) {
    const std::string name = table.name.empty() ? fmt::format("table {}", parts.size() + 1)
                                                : fmt::format("table '{}'", table.name);
    parts.push_back({.name = name, .rows = table.values.rows(), .ids = table.ids});
  }
  dataset::Join found = dataset::join_rows(parts, {.view_count = parts.size()}, {run});
  JoinedViews joined{.ids = std::move(found.ids)};
  for (std::size_t t = 0; t < tables.size(); ++t) {
    joined.views.push_back(found.select(t, tables[t]));
  }
  return joined;
}

Labels align_labels(const JoinedViews& joined, const std::vector<std::string>& ids,
                    const Labels& labels, const Run& run) {
  if (joined.views.empty()) refuse("no view was given; join the tables first");
  const std::vector<dataset::JoinPart> parts = {
      {.name = "the join", .rows = joined.views[0].values.rows(), .ids = joined.ids},
      {.name = "the list of labels", .rows = labels.size(), .ids = ids, .labels = labels}};
  return dataset::join_rows(parts, {.view_count = 1}, {run}).select(1, labels);
}

}  // namespace manyview
