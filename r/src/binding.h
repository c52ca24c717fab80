#pragma once

#include <cpp11.hpp>
#include <string_view>

#include "manyview/manyview.hpp"

namespace manyview::r {

/// The cohort of `data`, as `as_data` in R/data.R makes it. `model` is null in training.
[[nodiscard]] Cohort to_cohort(const cpp11::list& data, const Model* model, const Run& run);

/// Sets each of the options that `given` names, in whichever of the `lists` has it.
void set_options(const cpp11::list& given, std::initializer_list<options::List> lists);

/// How to fix a problem in R's terms. Empty where the general remedy serves.
[[nodiscard]] std::string remedy(const Diagnostic& diagnostic);

[[nodiscard]] cpp11::sexp named(std::initializer_list<std::pair<const char*, cpp11::sexp>> members);
[[nodiscard]] cpp11::sexp to_raw(std::string_view bytes);
/// A list of columns. The `cohort` names the samples that a column refers to.
[[nodiscard]] cpp11::sexp to_r(const Result& table, const Cohort* cohort = nullptr);
/// Its `text`, its `html` and its `charts`.
[[nodiscard]] cpp11::sexp to_r(const Report& report);
/// As the slots of a dgCMatrix with a column for each row.
[[nodiscard]] cpp11::sexp to_sparse(const Matrix& values);
/// Nested lists, with NA for null.
[[nodiscard]] cpp11::sexp from_json(std::string_view text);

}  // namespace manyview::r
