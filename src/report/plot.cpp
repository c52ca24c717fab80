#include "report/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace manyview::report {
namespace {

using Style = Series::Style;

// Okabe and Ito's colours for the colour-blind, less the yellow that fades on white.
constexpr std::array colours{"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                             "#d55e00", "#56b4e9", "#333333"};
constexpr std::array markers{"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-3.8 3.5 6.2h-7z",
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
    svg += markup(R"(<path class="grid" d="M{0} {1:.1f}H{2}"/>)"
                  R"(<text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)",
                  left, position(y, at, bottom, top), right, left - 7, label);
  }
  return svg;
}

// A guide is grey; the `index` of any other series picks its looks.
Markup draw(Style style, std::size_t index, const std::vector<Point>& line,
            const std::vector<Point>& marked) {
  const bool guide = style == Style::guide;
  const char* colour = guide ? "#98a2ad" : colours[index % colours.size()];
  Markup svg;
  if (style != Style::dots) {
    Markup points;
    for (const auto [x, y] : line) points += markup("{:.1f},{:.1f} ", x, y);
    const char* dash = dashes[guide ? 1 : index % dashes.size()];
    svg += markup(R"(<polyline stroke="{}" stroke-dasharray="{}" points="{}"/>)", colour, dash,
                  points);
  }
  if (style == Style::dots || style == Style::line_and_dots) {
    Markup path;
    for (const auto [x, y] : marked) {
      path += markup("M{:.1f} {:.1f}{}", x, y, markers[index % markers.size()]);
    }
    svg += markup(R"(<path class="dots" fill="{}" d="{}"/>)", colour, path);
  }
  return svg;
}

}  // namespace

Axis Axis::round(std::string title, double low, double high) {
  if (!(low < high)) low = high - 1;
  const double rough = (high - low) / 5;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  constexpr std::array multiples{1, 2, 5, 10};
  const double step = decade * *std::ranges::lower_bound(multiples, rough / decade - 1e-9);
  const long first = std::lround(std::floor(low / step + 1e-9));
  const long last = std::lround(std::ceil(high / step - 1e-9));
  Axis axis{std::move(title), first * step, last * step};
  for (long at = first; at <= last; ++at) {
    axis.ticks.push_back({at * step, fmt::format("{:g}", at * step)});
  }
  return axis;
}

Markup plot(std::string_view description, const Axis& x, const Axis& y,
            const std::vector<Series>& series) {
  const auto [left, right, top, bottom] = x.ticks.empty() ? without_axes : with_axes;
  Markup svg = x.ticks.empty() ? Markup{} : draw_axes(x, y);
  Markup legend;
  std::size_t index = 0;
  for (auto [name, style, points] : series) {
    for (Point& point : points) {
      point = {position(x, point.x, left, right), position(y, point.y, bottom, top)};
    }
    svg += draw(style, index, points, points);
    if (!name.empty() && index < most_legend_entries) {
      legend += markup(R"(<li><svg viewBox="0 0 20 10" aria-hidden="true">{}</svg>{}</li>)",
                       draw(style, index, {{0, 5}, {20, 5}}, {{10, 5}}), name);
    }
    if (style != Style::guide) ++index;
  }
  if (index > most_legend_entries)
    legend += markup("<li>and {} more</li>", index - most_legend_entries);
  return markup(
      R"(<svg viewBox="0 0 340 240" role="img" aria-label="{}">{}</svg><ul class="legend">{}</ul>)",
      description, svg, legend);
}

}  // namespace manyview::report
