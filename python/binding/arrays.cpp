// Matrices on their way in, and results on their way out.

#include <algorithm>

#include "binding.hpp"

namespace manyview::python {
namespace {

using namespace nb::literals;
using Dense = nb::ndarray<const float, nb::ndim<2>, nb::device::cpu>;

template <class T>
std::vector<T> to_vector(const Vector<T>& array) {
  return {array.data(), array.data() + array.size()};
}

// Reads the array where it lies, and keeps it alive.
Matrix borrow(const Dense& array) {
  const std::size_t rows = array.shape(0);
  const std::size_t cols = array.shape(1);
  if (rows == 0) return {0, cols, std::vector<float>()};
  if (cols > 1 && array.stride(1) != 1) throw InputError("an array's rows must be contiguous");
  const auto owner = std::make_shared<const Dense>(array);
  if (std::cmp_equal(array.stride(0), cols)) {
    return Matrix::borrow(rows, cols, {array.data(), array.size()}, owner);
  }
  // Some columns of a wider array, as `views=` cuts them.
  return Matrix::generate(rows, cols, [owner, cols](std::size_t row, std::span<float> out) {
    std::copy_n(&(*owner)(row, 0), cols, out.begin());
  });
}

Matrix from_csr(std::size_t cols, const Vector<std::size_t>& row_starts,
                const Vector<std::uint32_t>& columns, const Vector<float>& values) {
  return Matrix::sparse(cols, to_vector(row_starts), to_vector(columns), to_vector(values));
}

// A negative position is a missing row.
Matrix select_rows(const Matrix& matrix, const Vector<std::int64_t>& positions) {
  std::vector<std::size_t> rows(positions.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i] = positions(i) < 0 ? Matrix::absent : static_cast<std::size_t>(positions(i));
  }
  return matrix.select_rows(rows);
}

const Result::Cells& cells_of(const Result& table, std::string_view name) {
  const auto column = std::ranges::find(table.columns, name, &Result::Column::name);
  if (column == table.columns.end()) throw nb::key_error(std::string(name).c_str());
  return column->cells;
}

nb::object column_of(const Result& table, std::string_view name) {
  const auto convert = [&]<class Cells>(const Cells& cells) {
    if constexpr (requires {
                    requires std::is_arithmetic_v<std::remove_pointer_t<decltype(Cells().data())>>;
                  }) {
      return to_numpy(cells, {table.rows});
    } else {
      return nb::cast(cells);
    }
  };
  return std::visit(convert, cells_of(table, name));
}

// Columns of floats side by side, without an array for each.
nb::object stack(const Result& table, const Labels& names) {
  std::vector<double> values(table.rows * names.size());
  for (std::size_t j = 0; j < names.size(); ++j) {
    for (std::size_t row = 0;
         const float x : std::get<std::vector<float>>(cells_of(table, names[j])))
      values[row++ * names.size() + j] = x;
  }
  return to_numpy(std::move(values), {table.rows, names.size()});
}

}  // namespace

nb::object to_numpy(const Matrix& matrix) {
  std::vector<float> values(matrix.rows() * matrix.cols());
  for (std::size_t row = 0; row < matrix.rows(); ++row) {
    matrix.read_row(row, std::span(values).subspan(row * matrix.cols()));
  }
  return to_numpy(std::move(values), {matrix.rows(), matrix.cols()});
}

void bind_arrays(nb::module_& m) {
  nb::class_<Matrix>(m, "Matrix")
      .def_static("borrow", &borrow, "array"_a.noconvert())
      .def_static("from_csr", &from_csr)
      .def_prop_ro("rows", &Matrix::rows)
      .def_prop_ro("cols", &Matrix::cols)
      .def("select_rows", &select_rows)
      .def("to_numpy", [](const Matrix& self) { return to_numpy(self); });
  nb::class_<Result::Categories>(m, "Categories")
      .def_ro("levels", &Result::Categories::levels)
      .def_prop_ro("codes", [](const Result::Categories& self) {
        return to_numpy(self.codes, {self.codes.size()});
      });
  nb::class_<Result::Sets>(m, "Sets")
      .def_ro("levels", &Result::Sets::levels)
      .def_ro("members", &Result::Sets::members);
  nb::class_<Result::Samples>(m, "Samples").def_ro("rows", &Result::Samples::rows);
  nb::class_<Result>(m, "Result")
      .def("__getitem__", &column_of)
      .def("stack", &stack)
      .def_prop_ro("names", [](const Result& self) {
        Labels names(self.columns.size());
        std::ranges::transform(self.columns, names.begin(), &Result::Column::name);
        return names;
      });
}

}  // namespace manyview::python
