#include "report/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace manyview::report {
namespace {

using namespace charts;
using Style = Series::Style;

// Okabe and Ito's colours for the colour-blind, less the yellow that fades on white.
constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                             "#d55e00", "#56b4e9", "#333333"};
constexpr std::array symbols{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-3.8 3.5 6.2h-7z",
                             "m-2.7-2.7h5.4v5.4h-5.4z", "m0-3.8 3.8 3.8-3.8 3.8-3.8-3.8z",
                             "m0 3.8 3.5-6.2h-7z"};
constexpr std::array dashes{"none", "6 3", "2 2", "8 2 2 2"};
constexpr std::size_t most_legend_entries = 20;

// The part of the 340 by 240 picture that holds the data.
struct Frame {
  double left, right, top, bottom;
};
constexpr Frame with_axes{44, 330, 10, 202};
constexpr Frame without_axes{8, 332, 8, 232};

double position(const Axis& axis, double value, double from, double to) {
  return std::lerp(from, to, (value - axis.low) / (axis.high - axis.low));
}

Markup draw_axes(const Axis& x, const Axis& y) {
  const auto [left, right, top, bottom] = with_axes;
  Markup svg = markup(
      R"svg(<text x="{}" y="236" text-anchor="middle">{}</text>)svg"
      R"svg(<text transform="translate(11 {}) rotate(-90)" text-anchor="middle">{}</text>)svg",
      (left + right) / 2, x.title, (top + bottom) / 2, y.title);
  for (const auto& [at, label] : x.ticks) {
    svg += markup(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                  position(x, at, left, right), bottom + 16, label);
  }
  for (const auto& [at, label] : y.ticks) {
    svg += markup(R"(<path stroke="#dde3ea" d="M{0} {1:.1f}H{2}"/>)"
                  R"(<text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)",
                  left, position(y, at, bottom, top), right, left - 7, label);
  }
  return svg;
}

// A guide is grey; the `index` of any other series picks its looks.
Markup draw_series(Style style, std::size_t index, const std::vector<Point>& line,
                   const std::vector<Point>& marked) {
  const bool guide = style == Style::guide;
  const char* colour = guide ? "#98a2ad" : colours[index % colours.size()];
  Markup svg;
  if (style != Style::dots) {
    Markup points;
    for (const auto [x, y] : line) points += markup("{:.1f},{:.1f} ", x, y);
    const char* dash = dashes[guide ? 1 : index % dashes.size()];
    svg += markup(
        R"(<polyline fill="none" stroke-width="1.8" stroke-linejoin="round" stroke="{}" stroke-dasharray="{}" points="{}"/>)",
        colour, dash, points);
  }
  if (style == Style::dots || style == Style::line_and_dots) {
    Markup path;
    for (const auto [x, y] : marked) {
      path += markup("M{:.1f} {:.1f}{}", x, y, symbols[index % symbols.size()]);
    }
    svg += markup(R"(<path stroke="white" stroke-width=".5" fill="{}" d="{}"/>)", colour, path);
  }
  return svg;
}

Markup swatch(Style style, std::size_t index, Point at) {
  return draw_series(style, index, {at, {at.x + 20, at.y}}, {{at.x + 10, at.y}});
}

// SVG does not lay text out, so a name is cut to `most` letters, and its width is estimated.
struct Label {
  Label(std::string_view name, std::size_t most) {
    std::size_t end = 0, letters = 0;
    for (; end < name.size(); ++end) {
      if ((name[end] & 0xc0) != 0x80 && ++letters > most) break;
    }
    text = end == name.size() ? markup("{}", name)
                              : markup("<title>{}</title>{}…", name, name.substr(0, end));
    width = 6.3 * static_cast<double>(letters);
  }

  Markup text;
  double width;
};

// Returns the height that the picture then has.
double draw_legend(const std::vector<Series>& all, Markup& svg) {
  Point at{8, 252};
  const auto add = [&](const Label& label) {
    if (at.x > 8 && at.x + 24 + label.width > 340) at = {8, at.y + 15};
    svg += markup(R"(<text x="{:.1f}" y="{}" dy="4">{}</text>)", at.x + 24, at.y, label.text);
    return Point{std::exchange(at.x, at.x + 34 + label.width), at.y};
  };
  std::size_t index = 0;
  for (const Series& series : all) {
    if (!series.name.empty() && index < most_legend_entries)
      svg += swatch(series.style, index, add(Label(series.name, 44)));
    if (series.style != Style::guide) ++index;
  }
  if (index > most_legend_entries)
    add(Label(fmt::format("and {} more", index - most_legend_entries), 44));
  return at.x > 8 ? at.y + 10 : 242;
}

}  // namespace

Drawing draw(const charts::Plot& plot) {
  const auto& [x, y, series, table_title] = plot;
  const auto [left, right, top, bottom] = x.ticks.empty() ? without_axes : with_axes;
  Markup svg = x.ticks.empty() ? Markup{} : draw_axes(x, y);
  double height = draw_legend(series, svg);
  if (!table_title.empty()) {
    svg += markup(R"(<text x="8" y="{}" font-weight="bold">{}</text>)", height + 12, table_title);
    height += 17;
  }
  std::size_t index = 0;
  for (auto [name, style, points, under_ticks] : series) {
    for (Point& point : points) {
      point = {position(x, point.x, left, right), position(y, point.y, bottom, top)};
    }
    svg += draw_series(style, index, points, points);
    for (std::size_t tick = 0; const std::string& text : under_ticks) {
      svg += markup(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{}</text>)",
                    position(x, x.ticks[tick++].at, left, right), height + 11, text);
    }
    if (!under_ticks.empty()) svg += swatch(style, index, {6, (height += 15) - 8});
    if (style != Style::guide) ++index;
  }
  return {svg, 346, height};
}

Drawing draw(const charts::Grid& grid) {
  constexpr double row_height = 21;
  double left = 0, widest = 0;
  for (const std::string& name : grid.row_names) left = std::max(left, Label(name, 34).width + 10);
  for (const std::string& name : grid.column_names)
    widest = std::max(widest, Label(name, 22).width);
  const auto columns = static_cast<double>(grid.column_names.size());
  const double step = std::clamp((400 - left) / columns, 32.0, 72.0);
  const bool slanted = widest > step - 2;
  const double top = slanted ? 0.72 * widest + 18 : 20;
  Markup svg;
  for (double x = left + step / 2; const std::string& name : grid.column_names) {
    svg += markup(
        R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" text-anchor="{}">{}</text>)svg",
        x, top - 6, slanted ? -45 : 0, slanted ? "start" : "middle", Label(name, 22).text);
    x += step;
  }
  double y = top;
  for (std::size_t row = 0; row < grid.rows.size(); ++row, y += row_height) {
    svg += markup(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="end">{}</text>)", left - 6, y + 14,
                  Label(grid.row_names[row], 34).text);
    for (double x = left; const auto& [text, shade] : grid.rows[row]) {
      const double strength = std::min(std::abs(shade), 1.0);
      svg += markup(
          R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="20" fill="{}" fill-opacity="{:.2f}"/>)"
          R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle" fill="{}">{}</text>)",
          x, y, step - 1, shade < 0 ? "#be4a00" : "#0064a0", 0.03 + 0.97 * strength, x + step / 2,
          y + 14, strength > 0.7 ? "white" : "#1b2733", text);
      x += step;
    }
  }
  return {svg, left + columns * step + (slanted ? std::max(0.72 * widest - step / 2, 0.0) : 0) + 4,
          y + 4};
}

}  // namespace manyview::report
