#include "linalg/nearest.hpp"

#include <algorithm>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/neighbours.hpp"
#include "linalg/points.hpp"
#include "platform/per_thread.hpp"

namespace manyview::linalg {

Landmarks::Landmarks(ConstBlock points)
    : columns_(points.cols, points.rows), offsets_(1, points.rows) {
  kernels::transpose(points, columns_);
  for (std::size_t i = 0; i < points.rows; ++i) {
    offsets_[0][i] = -kernels::dot(points.row(i), points.row(i)) / 2;
  }
}

ConstBlock Landmarks::closeness(ConstBlock queries, Buffer& space) const {
  const Block out = space.scratch(queries.rows, size());
  kernels::multiply(queries, columns_, out, {.bias = offsets_[0]});
  return out;
}

void Landmarks::nearest(ConstBlock queries, std::span<int> out) const {
  constexpr std::size_t chunk = 48;
  Buffer space;
  for (std::size_t first = 0; first < queries.rows; first += chunk) {
    const ConstBlock scores =
        closeness(queries.row_slice(first, std::min(chunk, queries.rows - first)), space);
    for (std::size_t i = 0; i < scores.rows; ++i) {
      out[first + i] =
          static_cast<int>(std::ranges::max_element(scores.row(i)) - scores.row(i).begin());
    }
  }
}

float distance(ConstBlock points, std::size_t one, std::size_t other) {
  thread_local auto& step = platform::per_thread<std::vector<float>>();
  step.assign(points[one], points[one] + points.cols);
  kernels::add_scaled(step, -1, points.row(other));
  return length_of(step);
}

void find_near(ConstBlock points, Rows rows, NearSearch search, Random random,
               const std::function<void(std::size_t, std::span<const Near>)>& visit) {
  if (rows.size() > search.cell_rows) {
    std::vector<float> direction(points.cols);
    for (float& x : direction) x = random.normal();
    const auto middle = rows.begin() + std::ssize(rows) / 2;
    std::ranges::nth_element(rows, middle, {}, [&](std::size_t row) {
      return kernels::dot(points.row(row), direction);
    });
    find_near(points, {rows.begin(), middle}, search, random.fork(0), visit);
    find_near(points, {middle, rows.end()}, search, random.fork(1), visit);
    return;
  }
  constexpr std::size_t chunk = 96;
  const Buffer own = copy_rows(points, rows);
  const Landmarks landmarks(own);
  Buffer space;
  std::vector<Near> found;
  for (std::size_t first = 0; first < rows.size(); first += chunk) {
    const ConstBlock closeness = landmarks.closeness(
        own.all().row_slice(first, std::min(chunk, rows.size() - first)), space);
    for (std::size_t i = 0; i < closeness.rows; ++i) {
      BestFew best(search.count + 1, -HUGE_VALF);
      best.offer(closeness.row(i), 0);
      found.clear();
      for (const std::uint32_t at : best.positions()) {
        if (at != first + i) found.push_back({distance(own, first + i, at), rows[at]});
      }
      std::ranges::sort(found);
      visit(rows[first + i], std::span(found).first(search.count));
    }
  }
}

}  // namespace manyview::linalg
