// The core's results as R's lists.

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "binding.h"

namespace manyview::r {
namespace {

using cpp11::as_sexp;

// A list of `item(i)`, with these names if there are any.
template <class Item>
cpp11::sexp list_of(std::size_t count, const Item& item, const Labels& names = {}) {
  cpp11::sexp list = cpp11::safe[Rf_allocVector](VECSXP, static_cast<R_xlen_t>(count));
  for (std::size_t i = 0; i < count; ++i)
    SET_VECTOR_ELT(list, static_cast<R_xlen_t>(i), cpp11::sexp(item(i)));
  if (!names.empty()) list.attr("names") = cpp11::sexp(as_sexp(names));
  return list;
}

struct ColumnToR {
  std::size_t rows;
  const Cohort* cohort;

  template <std::floating_point Number>
  cpp11::sexp operator()(const std::vector<Number>& cells) const {
    std::vector<double> numbers(cells.begin(), cells.end());
    std::ranges::replace_if(numbers, [](double x) { return std::isnan(x); }, NA_REAL);
    return as_sexp(numbers);
  }

  cpp11::sexp operator()(std::vector<int> cells) const {
    std::ranges::replace_if(cells, [](int x) { return x < 0; }, NA_INTEGER);
    return as_sexp(cells);
  }

  cpp11::sexp operator()(const std::vector<bool>& cells) const {
    cpp11::sexp flags = cpp11::safe[Rf_allocVector](LGLSXP, static_cast<R_xlen_t>(rows));
    std::copy(cells.begin(), cells.end(), LOGICAL(flags));
    return flags;
  }

  cpp11::sexp operator()(const Labels& cells) const {
    cpp11::sexp texts = as_sexp(cells);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].empty()) SET_STRING_ELT(texts, static_cast<R_xlen_t>(i), NA_STRING);
    }
    return texts;
  }

  cpp11::sexp operator()(const Result::Categories& cells) const {
    std::vector<int> codes = cells.codes;
    for (int& code : codes) code = code < 0 ? NA_INTEGER : code + 1;
    cpp11::sexp factor = as_sexp(codes);
    factor.attr("levels") = cpp11::sexp(as_sexp(cells.levels));
    factor.attr("class") = "factor";
    return factor;
  }

  cpp11::sexp operator()(const Result::Sets& cells) const {
    return list_of(rows, [&](std::size_t row) {
      Labels members;
      for (std::size_t at = row * cells.levels.size(); const std::string& level : cells.levels) {
        if (cells.members[at++] != 0) members.push_back(level);
      }
      return as_sexp(members);
    });
  }

  cpp11::sexp operator()(const Result::Samples& cells) const {
    Labels ids;
    for (const int row : cells.rows) ids.push_back(row < 0 ? "" : cohort->id(row));
    return (*this)(ids);
  }
};

cpp11::sexp converted(const nlohmann::ordered_json& json) {
  if (json.is_string()) return as_sexp(json.get<std::string>());
  if (json.is_boolean()) return as_sexp(json.get<bool>());
  if (json.is_number()) return as_sexp(json.get<double>());
  if (json.is_null()) return as_sexp(NA_REAL);
  Labels names;
  for (auto item = json.begin(); json.is_object() && item != json.end(); ++item)
    names.push_back(item.key());
  auto item = json.begin();
  return list_of(json.size(), [&](std::size_t) { return converted(*item++); }, names);
}

cpp11::sexp axis_to_r(const charts::Axis& axis) {
  std::vector<double> breaks;
  Labels labels;
  for (const auto& [at, label] : axis.ticks) {
    breaks.push_back(at);
    labels.push_back(label);
  }
  return named({{"name", as_sexp(axis.title)},
                {"breaks", as_sexp(breaks)},
                {"labels", as_sexp(labels)},
                {"limits", as_sexp(std::vector{axis.low, axis.high})}});
}

cpp11::sexp chart_to_r(const charts::Card& card, const Figure& figure) {
  using Style = charts::Series::Style;
  const auto* plot = std::get_if<charts::Plot>(&card.content);
  if (plot == nullptr) return named({{"title", as_sexp(card.title)}, {"data", to_r(figure.data)}});
  Style style = Style::dots;
  std::vector<double> guide;
  for (const charts::Series& series : plot->series) {
    if (series.style != Style::guide) {
      style = series.style;
    } else {
      guide = {series.points.front().x, series.points.front().y, series.points.back().x,
               series.points.back().y};
    }
  }
  return named({{"title", as_sexp(card.title)},
                {"data", to_r(figure.data)},
                {"note", as_sexp(plot->note)},
                {"x", axis_to_r(plot->x)},
                {"y", axis_to_r(plot->y)},
                {"has_lines", as_sexp(style == Style::line || style == Style::line_and_dots)},
                {"has_dots", as_sexp(style != Style::line)},
                {"guide", as_sexp(guide)}});
}

}  // namespace

cpp11::sexp named(std::initializer_list<std::pair<const char*, cpp11::sexp>> members) {
  Labels names;
  for (const auto& member : members) names.emplace_back(member.first);
  return list_of(names.size(), [&](std::size_t i) { return members.begin()[i].second; }, names);
}

cpp11::sexp to_raw(std::string_view bytes) {
  cpp11::sexp raw = cpp11::safe[Rf_allocVector](RAWSXP, static_cast<R_xlen_t>(bytes.size()));
  std::ranges::copy(bytes, RAW(raw));
  return raw;
}

cpp11::sexp to_r(const Result& table, const Cohort* cohort) {
  Labels names;
  for (const Result::Column& column : table.columns) names.push_back(column.name);
  const auto column = [&](std::size_t j) {
    return std::visit(ColumnToR{table.rows, cohort}, table.columns[j].cells);
  };
  return list_of(names.size(), column, names);
}

cpp11::sexp to_r(const Report& report) {
  const std::vector<Figure> figures = to_figures(report);
  Labels names;
  for (const Figure& figure : figures) names.push_back(figure.name);
  auto card = report.cards.begin();
  const auto chart = [&](std::size_t i) {
    while (std::holds_alternative<charts::TextTable>(card->content)) ++card;
    return chart_to_r(*card++, figures[i]);
  };
  return named({{"text", as_sexp(to_text(report))},
                {"html", as_sexp(to_html(report))},
                {"charts", list_of(figures.size(), chart, names)}});
}

cpp11::sexp to_sparse(const Matrix& values) {
  std::vector<int> starts{0}, columns;
  std::vector<double> stored;
  std::vector<float> cells(values.cols());
  for (std::size_t row = 0; row < values.rows(); ++row) {
    values.read_row(row, cells);
    for (std::size_t j = 0; j < cells.size(); ++j) {
      if (cells[j] == 0) continue;
      columns.push_back(static_cast<int>(j));
      stored.push_back(cells[j]);
    }
    if (!std::in_range<int>(stored.size()))
      throw InputError("a filled view is too large for a dgCMatrix; give fewer samples");
    starts.push_back(static_cast<int>(stored.size()));
  }
  return named({{"p", as_sexp(starts)}, {"i", as_sexp(columns)}, {"x", as_sexp(stored)}});
}

cpp11::sexp from_json(std::string_view text) {
  return converted(nlohmann::ordered_json::parse(text));
}

}  // namespace manyview::r
