// R's tables and arguments as the core takes them.

#include <algorithm>
#include <cmath>
#include <map>

#include "binding.h"
#include "manyview/frames.hpp"

namespace manyview::r {
namespace {

Labels texts_of(SEXP texts) { return Rf_isNull(texts) ? Labels() : cpp11::as_cpp<Labels>(texts); }

Matrix from_sparse(const cpp11::list& view, std::size_t width) {
  const cpp11::integers starts(view["p"]), columns(view["i"]);
  const cpp11::doubles values(view["x"]);
  return Matrix::sparse(width, {INTEGER(starts), INTEGER(starts) + starts.size()},
                        {INTEGER(columns), INTEGER(columns) + columns.size()},
                        {REAL(values), REAL(values) + values.size()});
}

// A factor is a category as it stands. Other text may be numbers, with cells such as "<LOD".
std::vector<float> from_texts(const cpp11::list& given, frames::KnownColumn known, Column& column,
                              const Labels& ids, const Run& run) {
  const Labels cells = texts_of(given["texts"]);
  auto [codes, levels] = known.is_categorical || cpp11::as_cpp<bool>(given["is_factor"])
                             ? frames::encode_levels(cells)
                             : frames::encode_texts(cells, column.name, known.least, ids, run);
  column.levels = std::move(levels);
  return codes;
}

View to_view(const cpp11::list& given, const Model* model, const Run& run) {
  View view{cpp11::as_cpp<std::string>(given["name"])};
  const auto rows = cpp11::as_cpp<std::size_t>(given["rows"]);
  const auto width = cpp11::as_cpp<std::size_t>(given["width"]);
  const Labels names = texts_of(given["columns"]);
  for (const std::string& name : names) view.columns.push_back({name});
  if (!Rf_isNull(given["p"])) {
    view.values = from_sparse(given, width);
    return view;
  }
  std::vector<float> cells(rows * width);
  const auto put_column = [&](std::size_t j, const auto* column) {
    for (std::size_t i = 0; i < rows; ++i) cells[i * width + j] = static_cast<float>(column[i]);
  };
  SEXP values = given["values"];
  if (TYPEOF(values) == VECSXP) {
    const Labels ids = texts_of(given["ids"]);
    const auto known = frames::known_columns(
        model != nullptr ? model->views() : std::vector<ViewSchema>(), view.name, names, width);
    for (std::size_t j = 0; j < width; ++j) {
      SEXP column = VECTOR_ELT(values, static_cast<R_xlen_t>(j));
      TYPEOF(column) == REALSXP
          ? put_column(j, REAL(column))
          : put_column(j, from_texts(column, known[j], view.columns[j], ids, run).data());
    }
  } else if (cpp11::as_cpp<bool>(given["by_column"])) {
    std::copy_n(REAL(values), cells.size(), cells.begin());
  } else {
    for (std::size_t j = 0; j < width; ++j) put_column(j, REAL(values) + j * rows);
  }
  view.values = Matrix(rows, width, std::move(cells));
  return view;
}

options::Value value_for(const options::Option& option, SEXP given) {
  using Type = options::Option::Type;
  if (TYPEOF(given) == STRSXP) {
    const Labels texts = texts_of(given);
    return option.type == Type::choice && texts.size() == 1 ? options::Value(texts[0]) : texts;
  }
  if (TYPEOF(given) != REALSXP || Rf_xlength(given) == 0) return {};
  const auto numbers = cpp11::as_cpp<std::vector<double>>(given);
  if (option.type == Type::by_name) {
    options::ByName by_name;
    for (std::size_t i = 0; const std::string& name : texts_of(Rf_getAttrib(given, R_NamesSymbol)))
      by_name[name] = numbers[i++];
    return by_name;
  }
  if (option.type == Type::number && numbers.size() == 1) return numbers[0];
  if (!std::ranges::all_of(numbers,
                           [](double x) { return x >= 0 && x < 0x1p63 && x == std::floor(x); }))
    return {};
  const options::Counts counts(numbers.begin(), numbers.end());
  return option.type == Type::count && counts.size() == 1 ? options::Value(std::uint64_t{counts[0]})
                                                          : counts;
}

}  // namespace

Cohort to_cohort(const cpp11::list& data, const Model* model, const Run& run) {
  Views views;
  std::vector<frames::Part> parts;
  for (const cpp11::list given : cpp11::list(data["views"])) {
    const View& view = views.emplace_back(to_view(given, model, run));
    parts.push_back({"view '" + view.name + "'", view.values.rows(), texts_of(given["ids"])});
  }
  const cpp11::list known(data["known"]);
  for (const cpp11::list given : known) {
    const Labels values = texts_of(given["values"]);
    parts.push_back(
        {cpp11::as_cpp<std::string>(given["name"]), values.size(), texts_of(given["ids"]), values});
  }
  const auto rows = frames::join_rows(parts, views.size(), model == nullptr, run);
  SampleInfo info{.task = cpp11::as_cpp<std::string>(data["task"]), .is_new = model != nullptr};
  info.status_name = cpp11::as_cpp<std::string>(data["status_name"]);
  for (std::size_t v = views.size(); v-- > 0;) {  // an ID is spelt as in its first view
    views[v].values = views[v].values.select_rows(rows[v]);
    if (parts[v].ids.empty()) continue;
    info.ids.resize(rows[v].size());
    for (std::size_t i = 0; i < rows[v].size(); ++i) {
      if (rows[v][i] != Matrix::absent) info.ids[i] = parts[v].ids[rows[v][i]];
    }
  }
  const std::map<std::string, Labels*> places = {{"labels", &info.labels},
                                                 {"statuses", &info.statuses},
                                                 {"groups", &info.groups},
                                                 {"batches", &info.batches},
                                                 {"order", &info.order}};
  for (std::size_t p = views.size(); const cpp11::list given : known) {
    const auto place = places.find(cpp11::as_cpp<std::string>(given["role"]));
    Labels& values = place != places.end()
                         ? *place->second
                         : info.covariates.emplace_back(Covariate{parts[p].name}).values;
    for (const std::size_t row : rows[p])
      values.push_back(row == Matrix::absent ? "" : parts[p].labels[row]);
    ++p;
  }
  return {std::move(views), std::move(info), run};
}

void set_options(const cpp11::list& given, std::initializer_list<options::List> lists) {
  for (R_xlen_t i = 0; const std::string& name : texts_of(given.attr("names"))) {
    SEXP value = given[i++];
    Labels known;
    for (const options::List& list : lists) {
      for (auto option = list.begin(); option != list.end(); ++option) {
        if (option->type != options::Option::Type::by_name) known.push_back(option->name);
        if (option->name != name) continue;
        const bool has_names = !Rf_isNull(Rf_getAttrib(value, R_NamesSymbol));
        const bool is_refined = has_names && option + 1 != list.end() &&
                                option[1].type == options::Option::Type::by_name;
        const options::Option& own = option[is_refined ? 1 : 0];
        const options::Value converted = value_for(own, value);
        if (!own.accepts(converted)) throw InputError("`" + name + "` must be " + own.expected());
        own.set(converted);
      }
    }
    if (std::ranges::count(known, name) > 0) continue;
    std::string text = "there is no option `" + name + "`; choose from";
    for (const std::string& one : known) text += (&one == known.data() ? " " : ", ") + one;
    throw InputError(text);
  }
}

std::string remedy(const Diagnostic& diagnostic) {
  switch (diagnostic.cause) {
    case Cause::missing_id:
      return "give it a row name, or drop it";
    case Cause::no_shared_id:
      return "give all of them the same samples' IDs as row names, or as names()";
    case Cause::unmatched_order:
      return "name each sample, by rownames() in a view and by names() in a vector";
    case Cause::unequal_row_counts:
      return "give one value for each sample, or name them by rownames() and names(). A view has "
             "its samples in rows, so turn it with t() if it does not";
    case Cause::text_among_numbers:
      return "correct the cell, or make the column a factor()";
    case Cause::measurement_as_classes:
      return "give a measurement as numbers, and not as a factor";
    case Cause::unclear_status:
      return "give the outcome as survival::Surv(time, event)";
    default:
      return {};
  }
}

}  // namespace manyview::r
