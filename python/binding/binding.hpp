#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#include <vector>

#include "manyview/manyview.hpp"

namespace manyview::python {

namespace nb = nanobind;

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

auto without_gil(const auto& work) {
  const nb::gil_scoped_release release;
  return work();
}

/// Hands `values` over to a NumPy array.
template <class T>
[[nodiscard]] nb::object to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* held = new std::vector<T>(std::move(values));
  const nb::capsule owner(held, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return nb::cast(nb::ndarray<nb::numpy, T>(held->data(), shape, owner));
}

[[nodiscard]] nb::object to_numpy(const Matrix& matrix);

[[nodiscard]] inline nb::bytes to_python(std::string_view bytes) {
  return nb::bytes(bytes.data(), bytes.size());
}
[[nodiscard]] inline std::string_view view_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.size()};
}

/// How to fix a problem in Python's terms. Empty where the general remedy serves.
[[nodiscard]] std::string remedy(const Diagnostic& diagnostic);

void bind_arrays(nb::module_& m);
void bind_tables(nb::module_& m);
void bind_options(nb::module_& m);
void bind_analysis(nb::module_& m);
void bind_reading(nb::module_& m);

}  // namespace manyview::python
