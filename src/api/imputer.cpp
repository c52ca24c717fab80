#include "manyview/imputer.hpp"

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/names.hpp"
#include "base/thread_pool.hpp"
#include "dataset/columns.hpp"
#include "dataset/labels.hpp"
#include "dataset/matching.hpp"
#include "impute/model.hpp"

namespace manyview {
namespace {

// Where the model's guesses go in a view as it was given.
struct Placement {
  Rows sources;  // the model's column for each, or `no_match`
  std::vector<std::vector<float>>
      codes;  // for a category, the view's code of each of the model's levels

  // Adds the levels that `view` lacks.
  Placement(const ViewSchema& known, View& view) : codes(view.values.cols()) {
    const auto pairs =
        dataset::known_columns(known, dataset::names_of(view.columns), view.values.cols());
    for (std::size_t j = 0; j < pairs.size(); ++j) {
      sources.push_back(known.columns.empty() ? j
                        : pairs[j] == nullptr ? no_match
                                              : pairs[j] - known.columns.data());
      if (pairs[j] == nullptr || pairs[j]->levels.empty()) continue;
      Labels none;
      Labels& own = view.columns.empty() ? none : view.columns[j].levels;
      const bool holds_numbers = own.empty();  // as codes do when they are read without the model
      for (std::size_t level = 0; const std::size_t at : match_names(pairs[j]->levels, own)) {
        const std::string& name = pairs[j]->levels[level++];
        codes[j].push_back(name.empty() ? NAN
                           : holds_numbers
                               ? static_cast<float>(dataset::as_number(name).value_or(NAN))
                               : static_cast<float>(at == no_match ? own.size() : at));
        if (!name.empty() && !holds_numbers && at == no_match) own.push_back(name);
      }
    }
  }

  void fill(std::span<const float> guesses, std::span<float> row) const {
    for (std::size_t j = 0; j < sources.size(); ++j) {
      if (!std::isnan(row[j]) || sources[j] == no_match) continue;
      const float guess = guesses[sources[j]];
      row[j] = codes[j].empty() ? guess
               : guess < static_cast<float>(codes[j].size())
                   ? codes[j][static_cast<std::size_t>(guess)]
                   : NAN;
    }
  }
};

void warn_of_weak_guesses(const impute::Model& model, std::size_t v,
                          const dataset::CheckedTable& table, const Run& run) {
  const ViewSchema& view = model.schema[v];
  const std::optional<double> score = model.qualities[v].overall();
  if (std::ranges::count(table.present, 0) > 0 && score < 0.02) {
    warn(run,
         "view '{}' cannot be known from the others{}, so its filled rows say little more than its "
         "columns' means",
         view.name, score ? fmt::format(" (held-out R² {:.3f})", *score) : "");
  }
  Labels unknown;
  for (std::size_t j = 0; j < view.width; ++j) {
    if (std::isnan(model.bases[v].least[j]))
      unknown.push_back(dataset::column_name(view.columns, j));
  }
  if (!unknown.empty())
    warn(run, "view '{}': a column with under five values in training is not filled: {}", view.name,
         quoted_list(unknown));
}

}  // namespace

Imputer::Imputer(const Model& model) : Model(model) {
  if (fit<impute::Model>() == nullptr) refuse_kind("the kind 'imputer'");
}

Imputer Imputer::train(const Cohort& cohort, const ImputerOptions& options, const Run& run) {
  return Imputer(Model(std::make_shared<const impute::Model>(impute::train(cohort, options, run))));
}

Views Imputer::fill(const Cohort& cohort, const Run& run) const {
  constexpr std::size_t chunk = 128;
  const auto model = std::get<std::shared_ptr<const impute::Model>>(fit_);
  const dataset::CheckedTables tables = dataset::match(views(), cohort.views(), run);
  const Rows pairs = dataset::pair_views(views(), cohort.views(), {});
  const auto components =
      std::make_shared<std::vector<std::vector<Buffer>>>(cohort.size() / chunk + 1);
  parallel_chunks(run, "filling in", cohort.size(), chunk, [&](std::size_t begin, std::size_t end) {
    (*components)[begin / chunk] = model->components(tables, row_range(begin, end));
  });
  Views filled;
  for (std::size_t v = 0; v < views().size(); ++v) {
    const ViewSchema& known = views()[v];
    warn_of_weak_guesses(*model, v, tables[v], run);
    const auto given = std::ranges::find(pairs, v);
    const auto blank = [](std::size_t, std::span<float> out) { std::ranges::fill(out, NAN); };
    View& view = filled.emplace_back(
        given != pairs.end()
            ? cohort.views()[given - pairs.begin()]
            : View{"", Matrix::generate(cohort.size(), known.width, blank), known.columns});
    view.name = known.name;
    const auto read = [model, components, v, values = view.values,
                       placement = Placement(known, view)](std::size_t row, std::span<float> out) {
      values.read_row(row, out = out.first(values.cols()));
      if (std::ranges::none_of(out, [](float cell) { return std::isnan(cell); })) return;
      std::vector<float> guesses(model->schema[v].width);
      model->bases[v].decode((*components)[row / chunk][v].row(row % chunk), guesses);
      placement.fill(guesses, out);
    };
    view.values = Matrix::generate(cohort.size(), view.values.cols(), read);
  }
  return filled;
}

Result Imputer::quality(const Cohort& cohort) const {
  const dataset::CheckedTables tables = dataset::match(views(), cohort.views(), {});
  const impute::Model& model = *fit<impute::Model>();
  Labels view_names, columns;
  std::vector<int> counts;
  std::vector<float> scores;
  for (std::size_t v = 0; v < views().size(); ++v) {
    const ViewSchema& view = views()[v];
    const auto absent = static_cast<float>(std::ranges::count(tables[v].present, 0));
    std::vector<float> gaps(view.width), cells(gaps);
    for (const std::size_t row :
         dataset::rows_in_any(tables, {&v, 1}, row_range(0, cohort.size()))) {
      tables[v].values.read_row(row, cells);
      for (std::size_t j = 0; j < view.width; ++j) gaps[j] += std::isnan(cells[j]) ? 1 : 0;
    }
    for (std::size_t j = 0; j < view.width; ++j) {
      const float whole = model.qualities[v].from_others[j], part = model.qualities[v].from_row[j];
      view_names.push_back(view.name);
      columns.push_back(dataset::column_name(view.columns, j));
      counts.push_back(std::isnan(model.bases[v].least[j]) ? 0
                                                           : static_cast<int>(absent + gaps[j]));
      scores.push_back(views().size() == 1 || (absent == 0 && gaps[j] > 0) ? part
                       : gaps[j] == 0                                      ? whole
                                      : std::lerp(whole, part, gaps[j] / (absent + gaps[j])));
    }
  }
  return {counts.size(),
          {{"view", view_names}, {"column", columns}, {"filled", counts}, {"r_squared", scores}}};
}

}  // namespace manyview
