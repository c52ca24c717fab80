// The command line's file readers, and their options.

#include "binding.hpp"
#include "manyview/read.hpp"

namespace manyview::python {
namespace {

using Rows = std::vector<std::size_t>;
/// An option's name, its view or "" for all, and one text as on the command line, or its values.
using Setting = std::tuple<std::string, std::string, std::variant<std::string, Labels>>;

std::vector<std::tuple<std::string, bool>> read_options() {
  std::vector<std::tuple<std::string, bool>> options;
  for (const io::ReadOption& option : io::read_options()) {
    options.emplace_back(option.name, option.kind == io::ReadOption::Kind::flag);
  }
  return options;
}

void apply(const Setting& setting, io::Request& request) {
  const auto& [name, view, value] = setting;
  for (const io::ReadOption& option : io::read_options()) {
    if (option.name != name) continue;
    try {
      if (const auto* text = std::get_if<std::string>(&value)) {
        option.parse(request.tables[view], *text);
      } else {
        option.set(request.tables[view], std::get<Labels>(value));
      }
    } catch (const InputError& error) {
      throw InputError(name + ": " + error.what());
    }
  }
}

Cohort read_files(const Labels& paths, const std::vector<Setting>& settings, Run run) {
  run.remedies = io::remedy_with_keywords;
  io::Request request{.views = paths};
  for (const Setting& setting : settings) apply(setting, request);
  try {
    const nb::gil_scoped_release release;
    return io::read_cohort(request, run);
  } catch (const DataError& error) {
    throw InputError(to_message(error.diagnostic(), run.remedies));
  }
}

/// One array of a sparse matrix. Rows that still lie as they were read are handed over, not copied.
template <class Out, class T>
nb::object entries(const Matrix& matrix, std::span<const T> Matrix::SparseRow::* part,
                   std::size_t count) {
  const T* first = count > 0 ? (matrix.sparse_row(0).*part).data() : nullptr;
  bool is_one_block = count > 0;
  for (std::size_t row = 0, at = 0; row < matrix.rows() && is_one_block; ++row) {
    const std::span<const T> own = matrix.sparse_row(row).*part;
    is_one_block = own.data() == first + at;
    at += own.size();
  }
  if (is_one_block) {
    return nb::cast(nb::ndarray<nb::numpy, Out>(const_cast<T*>(first), {count}, nb::cast(matrix)));
  }
  std::vector<Out> copy;
  copy.reserve(count);
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    const std::span<const T> own = matrix.sparse_row(row).*part;
    copy.insert(copy.end(), own.begin(), own.end());
  }
  return to_numpy(std::move(copy), {count});
}

/// SciPy's data, indices and indptr.
nb::object to_csr(const Matrix& matrix) {
  std::vector<std::int64_t> starts(matrix.rows() + 1);
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    starts[row + 1] = starts[row] + std::ssize(matrix.sparse_row(row).values);
  }
  const auto count = static_cast<std::size_t>(starts.back());
  return nb::make_tuple(entries<float>(matrix, &Matrix::SparseRow::values, count),
                        entries<std::int32_t>(matrix, &Matrix::SparseRow::columns, count),
                        to_numpy(std::move(starts), {matrix.rows() + 1}));
}

// The rows that a view has. A sample that none has stays in them all.
Rows rows_of(const View& view, const Cohort& data) {
  Rows rows;
  for (std::size_t row = 0; row < data.size(); ++row) {
    const auto has_it = [row](const View& one) { return one.values.has_row(row); };
    if (data.info().ids.empty() || has_it(view) ||
        (!view.values.is_sparse() && std::ranges::none_of(data.views(), has_it))) {
      rows.push_back(row);
    }
  }
  return rows;
}

nb::list read(const Labels& paths, const std::vector<Setting>& settings, const Run& run) {
  const Cohort data = read_files(paths, settings, run);
  nb::list views;
  for (std::size_t v = 0; v < data.views().size(); ++v) {
    const View& view = data.views()[v];
    const Rows rows = rows_of(view, data);
    const Matrix values = view.values.select_rows(rows);
    nb::list ids;
    for (std::size_t i = 0; i < rows.size() && !data.info().ids.empty(); ++i)
      ids.append(data.info().ids[rows[i]]);
    nb::dict fields;
    fields["name"] = view.name;
    fields["shape"] = nb::make_tuple(values.rows(), values.cols());
    fields["values"] = values.is_sparse() ? to_csr(values) : to_numpy(values);
    fields["ids"] = data.info().ids.empty() ? nb::none() : nb::object(ids);
    fields["id_column"] = data.sources().views[v].id_column.value_or("");
    fields["columns"] = view.columns;
    views.append(fields);
  }
  return views;
}

}  // namespace

void bind_reading(nb::module_& m) {
  m.def("read_options", &read_options);
  m.def("read", &read);
}

}  // namespace manyview::python
