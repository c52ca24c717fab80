#include "report/svg.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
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

// The part of the picture that holds the data.
struct Frame {
  double left, right, top, bottom;
};

// SVG does not lay text out, so its width is estimated, generously, in Helvetica of 11 pixels.
double width_of(std::string_view text) {
  double width = 0;
  for (const unsigned char byte : text) {
    const bool is_wide = std::string_view("MWmw@%").find(static_cast<char>(byte)) != text.npos;
    width += byte >= 0x80 ? 3.8 : is_wide ? 10.5 : byte >= 'A' && byte <= 'Z' ? 8 : 6.1;
  }
  return width;
}

template <class Items, class Text = std::identity>
double widest(const Items& items, Text text = {}) {
  double width = 0;
  for (const auto& item : items) width = std::max(width, width_of(std::invoke(text, item)));
  return width;
}

Frame frame_of(const Plot& plot) {
  if (plot.x.ticks.empty()) return {8, 480, 8, 350};
  const double left = widest(plot.y.ticks, &Axis::Tick::label) + (plot.y.title.empty() ? 12 : 28);
  return {left, left + 284, plot.note.empty() ? 10.0 : 24.0, 202};
}

double position(const Axis& axis, double value, double from, double to) {
  return std::lerp(from, to, (value - axis.low) / (axis.high - axis.low));
}

Markup draw_axes(const Axis& x, const Axis& y, Frame frame) {
  const auto [left, right, top, bottom] = frame;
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
Markup draw_series(Style style, std::size_t index, std::span<const Point> line,
                   std::span<const Point> marked) {
  const bool guide = style == Style::guide;
  const char* colour = guide ? "#98a2ad" : colours[index % colours.size()];
  const std::size_t step = style == Style::intervals ? 3 : 1;
  Markup svg;
  if (style != Style::dots) {
    Markup path;
    for (std::size_t i = 0; i < line.size(); ++i)
      path += markup("{}{:.1f} {:.1f}", i % (step > 1 ? step : line.size()) == 0 ? "M" : "L",
                     line[i].x, line[i].y);
    const char* dash = dashes[guide ? 1 : step > 1 ? 0 : index % dashes.size()];
    svg += markup(
        R"(<path fill="none" stroke-width="1.8" stroke-linejoin="round" stroke="{}" stroke-dasharray="{}" d="{}"/>)",
        colour, dash, path);
  }
  if (style != Style::line && !guide) {
    Markup path;
    for (std::size_t i = std::min(step / 2, marked.size() / 2); i < marked.size(); i += step)
      path += markup("M{:.1f} {:.1f}{}", marked[i].x, marked[i].y, symbols[index % symbols.size()]);
    svg += markup(R"(<path stroke="white" stroke-width=".5" fill="{}" d="{}"/>)", colour, path);
  }
  return svg;
}

Markup swatch(Style style, std::size_t index, Point at) {
  return draw_series(style, index, std::array{at, Point{at.x + 20, at.y}},
                     std::array{Point{at.x + 10, at.y}});
}

// Returns the height that the picture then has.
double draw_legend(const std::vector<Series>& all, double width, double top, Markup& svg) {
  Point at{8, top + 10};
  const auto add = [&](const std::string& name) {
    if (at.x > 8 && at.x + 24 + width_of(name) > width) at = {8, at.y + 15};
    svg += markup(R"(<text x="{:.1f}" y="{}" dy="4">{}</text>)", at.x + 24, at.y, name);
    return Point{std::exchange(at.x, at.x + 34 + width_of(name)), at.y};
  };
  std::size_t index = 0;
  for (const Series& series : all) {
    if (!series.name.empty() && index < most_legend_entries)
      svg += swatch(series.style, index, add(series.name));
    if (series.style != Style::guide) ++index;
  }
  if (index > most_legend_entries) add(fmt::format("and {} more", index - most_legend_entries));
  return at.x > 8 ? at.y + 10 : top;
}

}  // namespace

Drawing draw(const charts::Plot& plot) {
  const auto& [x, y, series, table_title, note] = plot;
  const Frame frame = frame_of(plot);
  const auto [left, right, top, bottom] = frame;
  const double width = std::max({right + 20, widest(series, &Series::name) + 36, width_of(note)});
  Markup svg = x.ticks.empty() ? Markup{} : draw_axes(x, y, frame);
  if (!note.empty())
    svg += markup(R"(<text x="{:.1f}" y="12" text-anchor="middle">{}</text>)", width / 2, note);
  double height = draw_legend(series, width, bottom + (x.ticks.empty() ? 10 : 40), svg);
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
  return {svg, width, height};
}

Drawing draw(const charts::Grid& grid) {
  constexpr double row_height = 21;
  const double left = widest(grid.row_names) + 10, heading = widest(grid.column_names);
  const auto columns = static_cast<double>(grid.column_names.size());
  const double step = std::clamp((400 - left) / columns, 32.0, 72.0);
  const bool slanted = heading > step - 2;
  const double top = slanted ? 0.72 * heading + 18 : 20;
  Markup svg;
  for (double x = left + step / 2; const std::string& name : grid.column_names) {
    svg += markup(
        R"svg(<text transform="translate({:.1f} {:.1f}) rotate({})" text-anchor="{}">{}</text>)svg",
        x, top - 6, slanted ? -45 : 0, slanted ? "start" : "middle", name);
    x += step;
  }
  double y = top;
  for (std::size_t row = 0; row < grid.rows.size(); ++row, y += row_height) {
    svg += markup(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="end">{}</text>)", left - 6, y + 14,
                  grid.row_names[row]);
    for (double x = left; const auto& [text, shade, value] : grid.rows[row]) {
      const double strength = std::min(std::abs(shade), 1.0);
      svg += markup(
          R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="20" fill="{}" fill-opacity="{:.2f}"/>)"
          R"(<text x="{:.1f}" y="{:.1f}" text-anchor="middle" fill="{}">{}</text>)",
          x, y, step - 1, shade < 0 ? "#be4a00" : "#0064a0", 0.03 + 0.97 * strength, x + step / 2,
          y + 14, strength > 0.7 ? "white" : "#1b2733", text);
      x += step;
    }
  }
  return {svg, left + columns * step + (slanted ? std::max(0.72 * heading - step / 2, 0.0) : 0) + 4,
          y + 4};
}

}  // namespace manyview::report
