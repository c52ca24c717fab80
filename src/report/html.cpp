#include <algorithm>
#include <cctype>

#include "manyview/report.hpp"
#include "manyview/run.hpp"
#include "report/chart_data.hpp"
#include "report/svg.hpp"

namespace manyview {
namespace {

using namespace charts;
using report::Drawing;
using report::Markup;
using report::markup;

constexpr const char* stylesheet = R"(
* { box-sizing: border-box; margin: 0; print-color-adjust: exact; }
body { font: 15px/1.5 system-ui, sans-serif; color: #1b2733; background: #f3f5f8;
  max-width: 1160px; margin: auto; padding: 28px; overflow-wrap: anywhere; }
h1 { font-size: 27px; letter-spacing: -.02em; }
h2 { font-size: 16px; }
header p, section > p, th, small { color: #55626f; }
main { display: grid; grid-template-columns: repeat(6, minmax(0, 1fr)); gap: 16px; margin-top: 18px; }
section { background: white; border: 1px solid #dde3ea; border-radius: 10px; padding: 18px 20px;
  grid-column: span var(--width); break-inside: avoid; overflow-x: auto; }
section > p { font-size: 13px; margin: 2px 0 12px; }
section[style$="2"] > p { min-height: 4.5em; margin-bottom: 6px; }
.summary { display: grid; grid-template-columns: minmax(0, 1fr) 170px; gap: 28px; margin-top: 10px; }
dl { display: grid; grid-template-columns: 200px minmax(0, 1fr); gap: 9px 16px; align-content: start; }
dt { font-weight: 600; color: #005a8e; }
dt.warning { color: #a84300; }
aside { display: grid; gap: 10px; align-content: start; }
aside div { background: #eaf3f9; border-radius: 8px; padding: 8px 14px; font-size: 13px; }
aside b { display: block; font-size: 26px; line-height: 1.2; color: #005a8e; }
table { width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }
th { font-size: 12px; font-weight: 600; }
th, td { text-align: left; padding: 5px 14px 5px 0; }
td { border-top: 1px solid #edf0f4; }
td:first-child, th { overflow-wrap: break-word; max-width: 340px; }
.number { overflow-wrap: normal; }
.number small { white-space: nowrap; }
.bar { height: 4px; margin: 2px 0; border-radius: 2px; min-width: 50px;
  background: linear-gradient(to right, #0072b2 var(--share), #e3e9ef var(--share)); }
svg { display: block; width: 100%; margin: auto; }
@media screen and (max-width: 860px) { section { grid-column: span 6; } .summary, dl { grid-template-columns: 1fr; } }
@media print { body { background: white; padding: 0; zoom: .65; max-width: none; } }
)";

Markup cell_markup(const Cell& cell) {
  if (!cell.is_number) return markup("<td>{}</td>", cell.text);
  const Markup bar =
      cell.share ? markup(R"(<div class="bar" style="--share:{:.1f}%"></div>)", 100 * *cell.share)
                 : Markup{};
  return markup(R"(<td class="number">{} <small>{}</small>{}</td>)", cell.text, cell.spread, bar);
}

Markup section(std::string_view title, std::string_view caption, const Markup& body, Width width) {
  return markup("<section style=\"--width:{}\"><h2>{}</h2><p>{}</p>{}</section>\n",
                static_cast<int>(width), title, caption, body);
}

Markup svg(const Markup& attributes, const Drawing& drawing, const Markup& behind = {}) {
  return markup(R"(<svg {} viewBox="0 0 {:.0f} {:.0f}" font-family="Helvetica, Arial, sans-serif" )"
                R"(font-size="11" fill="#37424e">{}{}</svg>)",
                attributes, drawing.width, drawing.height, behind, drawing.body);
}

// A chart is then as wide as a journal's column, with type of 8 points.
Figure for_print(std::string_view title, const Drawing& drawing) {
  constexpr double millimetres = 0.25;
  const Markup attributes =
      markup(R"(xmlns="http://www.w3.org/2000/svg" width="{:.1f}mm" height="{:.1f}mm")",
             millimetres * drawing.width, millimetres * drawing.height);
  const Markup behind =
      markup(R"(<title>{}</title><rect width="100%" height="100%" fill="white"/>)", title);
  Figure figure{{}, svg(attributes, drawing, behind).source};
  // XML has no way to write a control character.
  std::ranges::replace_if(figure.svg, [](unsigned char letter) { return letter < ' '; }, ' ');
  figure.svg += '\n';
  for (const unsigned char letter : title) {
    if (letter == ',') continue;
    figure.name += std::isalnum(letter) != 0 ? static_cast<char>(std::tolower(letter)) : '-';
  }
  return figure;
}

std::optional<Drawing> drawing_of(const Card& card) {
  if (const auto* plot = std::get_if<Plot>(&card.content)) return report::draw(*plot);
  if (const auto* grid = std::get_if<Grid>(&card.content)) return report::draw(*grid);
  return std::nullopt;
}

Markup body_of(const Card& card) {
  if (const std::optional<Drawing> drawing = drawing_of(card)) {
    return svg(markup(R"(role="img" aria-label="{}" style="max-width:{:.0f}px")", card.title,
                      1.35 * drawing->width),
               *drawing);
  }
  const auto& table = std::get<TextTable>(card.content);
  Markup rows;
  for (const std::string& name : table.header) rows += markup("<th>{}</th>", name);
  rows = markup("<tr>{}</tr>", rows);
  for (const std::vector<Cell>& row : table.rows) {
    Markup cells;
    for (const Cell& cell : row) cells += cell_markup(cell);
    rows += markup("<tr>{}</tr>", cells);
  }
  return markup("<table>{}</table>", rows);
}

// Long names would shrink a chart, or be broken in a table, so they get a whole line.
int sixths_for(const Card& card) {
  bool is_wide = false;
  if (const std::optional<Drawing> drawing = drawing_of(card)) {
    is_wide = drawing->width > 520;
  } else {
    for (const std::vector<Cell>& row : std::get<TextTable>(card.content).rows)
      is_wide |= row.size() > 3 && std::min(row[0].text.find(' '), row[0].text.size()) > 20;
  }
  return static_cast<int>(is_wide ? Width::full : card.width);
}

Markup summary_of(const Report& report) {
  Markup list, tiles;
  for (const auto& [question, answer] : report.findings)
    list += markup("<dt>{}</dt><dd>{}</dd>", question, answer);
  for (const std::string& warning : report.warnings)
    list += markup(R"(<dt class="warning">Warning</dt><dd>{}</dd>)", warning);
  for (const auto& [title, value] : report.headline)
    tiles += markup("<div><b>{}</b>{}</div>", value, title);
  return markup(R"(<div class="summary"><dl>{}</dl><aside>{}</aside></div>)", list, tiles);
}

}  // namespace

std::vector<Figure> to_figures(const Report& report) {
  std::vector<Figure> figures;
  for (const Card& card : report.cards) {
    const std::optional<Drawing> drawing = drawing_of(card);
    if (!drawing) continue;
    Figure figure = for_print(card.title, *drawing);
    while (std::ranges::count(figures, figure.name, &Figure::name) > 0) figure.name += '-';
    const auto* plot = std::get_if<Plot>(&card.content);
    figure.data =
        plot != nullptr ? report::data_of(*plot) : report::data_of(std::get<Grid>(card.content));
    figures.push_back(std::move(figure));
  }
  return figures;
}

std::string to_html(const Report& report) {
  Markup main;
  if (!report.findings.empty())
    main = section("In plain words", "", summary_of(report), Width::full);
  // The cards that fit on a line share it evenly.
  for (auto first = report.cards.begin(), last = first; first != report.cards.end();) {
    for (int used = 0; last != report.cards.end() && (used += sixths_for(*last)) <= 6;) ++last;
    for (const auto width = static_cast<Width>(6 / (last - first)); first != last; ++first)
      main += section(first->title, first->caption, body_of(*first), width);
  }
  return markup(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>{1}</style>
<header><h1>{0}</h1><p>{2}. manyview {3}, {4}.</p></header>
<main>
{5}</main>
</html>
)",
                report.title, Markup{stylesheet}, report.protocol, version(), report.settings, main)
      .source;
}

}  // namespace manyview
