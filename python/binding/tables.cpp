// The core's rules about data: the join, category levels, a model's columns, and the cohort.

#include "binding.hpp"
#include "manyview/frames.hpp"

namespace manyview::python {
namespace {

// Takes each part's name, rows, IDs and labels. Gives one row for each: its row for each sample, or
// -1.
nb::object join_rows(const std::vector<std::tuple<std::string, std::size_t, Labels, Labels>>& given,
                     std::size_t view_count, bool training, const Run& run) {
  std::vector<frames::Part> parts;
  parts.reserve(given.size());
  for (const auto& [name, rows, ids, labels] : given) parts.push_back({name, rows, ids, labels});
  std::vector<std::int64_t> positions;
  for (const auto& rows : frames::join_rows(parts, view_count, training, run)) {
    for (const std::size_t row : rows)
      positions.push_back(row == Matrix::absent ? -1 : static_cast<std::int64_t>(row));
  }
  const std::size_t samples = positions.size() / parts.size();
  return to_numpy(std::move(positions), {parts.size(), samples});
}

}  // namespace

std::string remedy(const Diagnostic& diagnostic) {
  switch (diagnostic.cause) {
    case Cause::missing_id:
      return "name it in the index, or drop it";
    case Cause::no_shared_id:
      return "index all of them by the same IDs";
    case Cause::unmatched_order:
    case Cause::unequal_row_counts:
      return "make every view of X a data frame indexed by sample";
    case Cause::text_among_numbers:
      return "correct the cell, or use astype('category')";
    case Cause::many_categories:
      return "if it holds IDs, use set_index('" + diagnostic.subject + "')";
    case Cause::measurement_as_classes:
      return "predict a measurement with EvidentialRegressor";
    case Cause::unclear_status:
      return "give True for an event and False for a censored time";
    default:
      return {};
  }
}

void bind_tables(nb::module_& m) {
  nb::class_<Column>(m, "Column")
      .def(nb::init<std::string, Labels>())
      .def_ro("name", &Column::name)
      .def_ro("levels", &Column::levels);
  nb::class_<View>(m, "View")
      .def(nb::init<std::string, Matrix, std::vector<Column>>())
      .def_ro("name", &View::name)
      .def_ro("values", &View::values)
      .def_ro("columns", &View::columns);
  nb::class_<ViewSchema>(m, "ViewSchema").def_ro("name", &ViewSchema::name);
  nb::class_<Covariate>(m, "Covariate").def(nb::init<std::string, Labels>());
  nb::class_<SampleInfo>(m, "SampleInfo")
      .def(nb::init<>())
      .def_rw("task", &SampleInfo::task)
      .def_rw("labels", &SampleInfo::labels)
      .def_rw("values", &SampleInfo::values)
      .def_rw("statuses", &SampleInfo::statuses)
      .def_rw("status_name", &SampleInfo::status_name)
      .def_rw("weights", &SampleInfo::weights)
      .def_rw("batches", &SampleInfo::batches)
      .def_rw("groups", &SampleInfo::groups)
      .def_rw("order", &SampleInfo::order)
      .def_rw("covariates", &SampleInfo::covariates)
      .def_rw("ids", &SampleInfo::ids)
      .def_rw("is_new", &SampleInfo::is_new);
  nb::class_<Cohort>(m, "Cohort").def(nb::init<Views, SampleInfo, const Run&>(), WithoutGil());
  nb::class_<frames::KnownColumn>(m, "KnownColumn")
      .def_ro("is_categorical", &frames::KnownColumn::is_categorical)
      .def_ro("least", &frames::KnownColumn::least);
  m.def("join_rows", &join_rows);
  m.def("encode_levels", [](const Labels& cells) {
    auto [codes, levels] = frames::encode_levels(cells);
    return std::pair(to_numpy(std::move(codes), {cells.size()}), std::move(levels));
  });
  m.def("known_columns", &frames::known_columns);
  m.def("respell", &frames::respell);
  m.def("encode_texts", [](const Labels& cells, const std::string& column, float least,
                           const Labels& ids, const Run& run) {
    auto [codes, levels] = frames::encode_texts(cells, column, least, ids, run);
    return std::pair(to_numpy(std::move(codes), {cells.size()}), std::move(levels));
  });
  m.def("is_missing_phrase", &frames::is_missing_phrase);
}

}  // namespace manyview::python
