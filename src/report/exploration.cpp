#include "report/exploration.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "charts/axes.hpp"
#include "charts/survival.hpp"
#include "report/figures.hpp"

namespace manyview::report {
namespace {

using attribution::Trait;

constexpr double trait_rate = 0.1;
constexpr float least_stability = 0.8F;

// A category as it is, and a number by its quarters.
dataset::EncodedLabels colours_of(const Trait& trait) {
  dataset::EncodedLabels colours{trait.levels, {}};
  metrics::Numbers known = trait.values, cuts;
  std::erase_if(known, [](double x) { return std::isnan(x); });
  std::ranges::sort(known);
  for (std::size_t quarter = 1; quarter < 4 && trait.levels.empty() && !known.empty(); ++quarter) {
    const double cut = known[quarter * (known.size() - 1) / 4];
    if (cut < known.back() && (cuts.empty() || cut > cuts.back())) cuts.push_back(cut);
  }
  if (trait.levels.empty() && cuts.empty() && !known.empty()) cuts = {known.front()};
  for (const double cut : cuts) colours.names.push_back(fmt::format("Up to {:.3g}", cut));
  if (!cuts.empty()) colours.names.push_back(fmt::format("Above {:.3g}", cuts.back()));
  const auto is_end = [&](double x) { return x == known.front() || x == known.back(); };
  if (!cuts.empty() && std::ranges::all_of(known, is_end))
    colours.names = {fmt::format("{:g}", known.front()), fmt::format("{:g}", known.back())};
  for (const double value : trait.values) {
    colours.codes.push_back(
        std::isnan(value)
            ? dataset::EncodedLabels::none
            : static_cast<int>(trait.levels.empty()
                                   ? std::ranges::lower_bound(cuts, value) - cuts.begin()
                                   : std::lround(value)));
  }
  return colours;
}

std::vector<TraitTest> clearest_first(std::vector<TraitTest> tests) {
  std::ranges::stable_sort(tests, {}, [](const TraitTest& test) {
    return std::pair(test.q_value, -std::abs(test.effect));
  });
  return tests;
}

Finding on_traits(const Explored& explored, std::string_view subject) {
  Labels named, said;
  for (const TraitTest& test : clearest_first(explored.tests)) {
    if (test.q_value > trait_rate || std::ranges::count(named, test.name) > 0) continue;
    named.push_back(test.name);
    said.push_back(fmt::format("'{}'{} ({:.2f})", test.name,
                               test.factor.empty() ? "" : " most with " + test.factor,
                               test.effect));
  }
  const std::string question = fmt::format("What do the {} go with?", subject);
  if (explored.tests.empty()) return {question, "Unknown: no trait could be tested."};
  if (said.empty()) return {question, "No trait passes a false discovery rate of 10%."};
  return {question, fmt::format("At a false discovery rate of 10%, with its correlation: {}.",
                                fmt::join(said, ", "))};
}

Card trait_table(const Explored& explored) {
  constexpr std::size_t most = 12;
  const bool has_factors = !explored.tests.front().factor.empty();
  TextTable table{{"Trait", "Samples", "Effect", "q-value"}};
  if (has_factors) table.header.insert(table.header.begin() + 1, "Factor");
  for (const auto& [name, factor, n, effect, q_value] : clearest_first(explored.tests)) {
    if (table.rows.size() == most) break;
    std::vector<Cell>& row = table.rows.emplace_back(
        std::vector<Cell>{{name},
                          number(std::to_string(n)),
                          number(fmt::format("{:.2f}", effect)),
                          number(fmt::format("{:.1g}", std::max(q_value, 1e-37)))});
    if (has_factors) row.insert(row.begin() + 1, {factor});
  }
  return {"Tests of the traits",
          "The clearest first. An effect is a correlation of ranks, or for categories its like "
          "from 0 to 1. For survival, "
          "a positive one means earlier events.",
          table};
}

Card trait_grid(const Explored& explored) {
  Grid grid;
  for (const Trait& factor : explored.found) grid.column_names.push_back(factor.name);
  for (const TraitTest& test : explored.tests) {
    if (grid.row_names.empty() || grid.row_names.back() != test.name) {
      grid.row_names.push_back(test.name);
      grid.rows.emplace_back(grid.column_names.size(), Grid::Cell{"n/a", 0});
    }
    grid.rows
        .back()[std::ranges::find(grid.column_names, test.factor) - grid.column_names.begin()] = {
        fmt::format("{:.1f}", std::round(10 * test.effect) / 10 + 0.0),
        test.q_value <= trait_rate ? -test.effect : 0, test.effect};
  }
  return {"Factors against traits",
          "Each effect, shaded where it passes a false discovery rate of 10%.", grid};
}

// With the traits that go most clearly with what was found.
void add_maps(std::vector<Card>& cards, const Explored& explored) {
  constexpr std::size_t most = 12;
  Labels drawn;
  for (const TraitTest& test : clearest_first(explored.tests)) {
    const Trait& trait = *std::ranges::find(explored.traits, test.name, &Trait::name);
    if (drawn.size() == most || std::ranges::count(drawn, test.name) > 0 ||
        !trait.follow_ups.empty())
      continue;
    drawn.push_back(test.name);
    cards.push_back(
        map_figure(explored.map.coloured_by(colours_of(trait)), "Map by " + trait.name));
  }
}

Report with_traits(Report report, const Explored& explored, std::string_view subject) {
  if (!explored.traits.empty()) report.findings.push_back(on_traits(explored, subject));
  if (!explored.tests.empty()) report.tables.push_back(trait_table(explored));
  return report;
}

Card variance_figure(const Factors& factors, const Explored& explored) {
  const Matrix shares = factors.variance_explained();
  Grid grid;
  float largest = 1e-9F;
  for (std::size_t k = 0; k < factors.size(); ++k)
    largest = std::max(largest, std::ranges::max(shares.row(k)));
  for (const ViewSchema& view : factors.views()) grid.column_names.push_back(view.name);
  for (std::size_t k = 0; k < factors.size(); ++k) {
    grid.row_names.push_back(explored.found[k].name);
    std::vector<Grid::Cell>& row = grid.rows.emplace_back();
    for (const float share : shares.row(k))
      row.push_back({fmt::format("{:.1f}", 100 * share), share / largest, 100 * share});
  }
  return {"Variance explained", "The percentage of each view's variance that each factor explains.",
          grid};
}

Card stability_figure(const Factors& factors) {
  Series dots{"", Series::Style::dots};
  for (const float stability : factors.stability())
    dots.points.push_back({static_cast<double>(dots.points.size() + 1), stability});
  Axis numbers{"Factor", 0.5, static_cast<double>(factors.size()) + 0.5};
  for (std::size_t k = 1; k <= factors.size(); k += 1 + factors.size() / 16)
    numbers.ticks.push_back({static_cast<double>(k), std::to_string(k)});
  return {"Stability of the factors",
          "Each factor's correlation with its twin from a fit on three quarters of the samples, "
          "measured on the rest.",
          Plot{numbers,
               Axis::round("Correlation", 0, 1),
               {dots,
                {"",
                 Series::Style::guide,
                 {{numbers.low, least_stability}, {numbers.high, least_stability}}}}}};
}

std::optional<Card> loading_figure(const Result& loadings, std::size_t factor) {
  constexpr std::size_t most = 12;
  const Result::Column& own = loadings.columns[2 + factor];
  const auto &views = std::get<Labels>(loadings.columns[0].cells),
             &names = std::get<Labels>(loadings.columns[1].cells);
  const auto& values = std::get<std::vector<float>>(own.cells);
  Rows top = row_range(0, values.size());
  std::erase_if(top, [&](std::size_t j) { return values[j] == 0; });
  std::ranges::stable_sort(top, std::greater(), [&](std::size_t j) { return std::abs(values[j]); });
  top.resize(std::min(top.size(), most));
  if (top.empty()) return std::nullopt;
  std::vector<Estimate> estimates;
  for (const std::size_t j : top) estimates.push_back({names[j], views[j], values[j]});
  return Card{"Top loadings of " + own.name,
              "How far each scaled column moves for one standard deviation of the factor.",
              forest_plot("Loading", estimates, dataset::encode_labels(views).names)};
}

std::vector<Finding> factor_findings(const Factors& factors, const Explored& explored) {
  if (factors.size() == 0) return {{"What varies?", "No factor stands out from noise."}};
  const Matrix shares = factors.variance_explained();
  Labels shared, shaky;
  for (std::size_t k = 0; k < factors.size(); ++k) {
    if (std::ranges::count_if(shares.row(k), [](float share) { return share >= 0.01F; }) > 1)
      shared.push_back(explored.found[k].name);
    if (factors.stability()[k] < least_stability) shaky.push_back(explored.found[k].name);
  }
  const auto first = std::ranges::max_element(shares.row(0));
  std::string answer =
      fmt::format("{}. The first explains {} of '{}'.", count_of(factors.size(), "factor"),
                  percent(*first), factors.views()[first - shares.row(0).begin()].name);
  if (factors.views().size() > 1)
    answer += shared.empty() ? " None explains 1% or more of two views."
                             : fmt::format(" These explain 1% or more of several views: {}.",
                                           fmt::join(shared, ", "));
  return {{"What varies?", answer},
          {"Would they be found again?",
           shaky.empty() ? "Yes: each correlates above 0.8 with its twin from other samples."
                         : fmt::format("These correlate under 0.8 with their twins from other "
                                       "samples, so read them with care: {}.",
                                       fmt::join(shaky, ", "))}};
}

}  // namespace

Report report_of(const Factors& factors, const Explored& explored, bool has_charts) {
  constexpr std::size_t most_drawn = 10;
  Report report = with_traits({.title = "What varies in this cohort",
                               .protocol = count_of(explored.samples, "sample") + ", " +
                                           count_of(factors.views().size(), "view"),
                               .findings = factor_findings(factors, explored)},
                              explored, "factors");
  if (!has_charts || factors.size() == 0) return report;
  std::vector<Card>& cards =
      report.cards = {variance_figure(factors, explored), stability_figure(factors)};
  if (!explored.tests.empty())
    cards.insert(cards.end(), {trait_grid(explored), report.tables.back()});
  const Result loadings = factors.loadings();
  for (std::size_t k = 0; k < std::min(factors.size(), most_drawn); ++k) {
    if (std::optional<Card> card = loading_figure(loadings, k)) cards.push_back(std::move(*card));
  }
  cards
      .emplace_back(
          map_figure(explored.map.coloured_by(colours_of(explored.found.front())), "Map by f1"))
      .width = Width::full;
  add_maps(cards, explored);
  return report;
}

Report report_of_clusters(const Explored& explored, bool has_charts) {
  const Trait& clusters = explored.found.front();
  Report report = with_traits({.title = "The clusters of this cohort",
                               .protocol = count_of(explored.samples, "sample") + ", " +
                                           count_of(clusters.levels.size(), "cluster")},
                              explored, "clusters");
  if (!has_charts) return report;
  std::vector<Card>& cards = report.cards = {
      map_figure(explored.map.coloured_by(colours_of(clusters)), "Map of the clusters")};
  cards.front().width = Width::full;
  cards.insert(cards.end(), report.tables.begin(), report.tables.end());
  if (!explored.traits.empty() && !explored.traits.back().follow_ups.empty()) {
    const auto groups = follow_ups_by(clusters, explored.traits.back());
    Plot curves = survival_curves(clusters.levels, groups);
    if (const double p_value = metrics::log_rank(groups); !std::isnan(p_value))
      curves.note = fmt::format("Log-rank p = {:.2g}", p_value);
    cards.push_back({"Survival by cluster",
                     "Kaplan-Meier curves. The clusters were made without them.", curves});
  }
  add_maps(cards, explored);
  return report;
}

}  // namespace manyview::report
