#include "linalg/microaggregation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/elementwise.hpp"
#include "linalg/points.hpp"

namespace manyview::linalg {
namespace {

constexpr std::size_t most_in_block = 400;  // whose distances are all worked out
constexpr std::size_t most_runs = 400;

Buffer centred_rows(ConstBlock points, const Rows& rows) {
  Buffer own = copy_rows(points, rows);
  const Buffer centre = group_means(points, {&rows, 1});
  for (std::size_t i = 0; i < own.rows(); ++i) kernels::add_scaled(own.row(i), -1, centre.row(0));
  return own;
}

// MDAV (Domingo-Ferrer and Torra, 2005): the outermost row that is left takes its nearest ones.
void group_block(const Buffer& own, const Rows& rows, std::vector<Rows>& groups) {
  const Buffer products = product(own, transposed(own));
  for (Rows left = row_range(0, rows.size()); !left.empty();) {
    const std::size_t outermost =
        std::ranges::max(left, {}, [&](auto i) { return products[i][i]; });
    const auto end = left.size() < 2 * least_averaged ? left.end() : left.begin() + least_averaged;
    std::ranges::partial_sort(left, end, {}, [&](std::size_t i) {
      return std::pair(products[i][i] - 2 * products[outermost][i], i);
    });
    groups.push_back(items_at<std::size_t>(rows, {left.begin(), end}));
    left.erase(left.begin(), end);
  }
}

// Halves along the first principal axis, until a block is small enough.
void group_rows(ConstBlock points, const Rows& rows, std::vector<Rows>& groups) {
  Rows order = row_range(0, rows.size());
  {
    const Buffer own = centred_rows(points, rows);
    if (rows.size() <= most_in_block) return group_block(own, rows, groups);
    std::vector<float> axis(own.row(0).begin(), own.row(0).end()), places(rows.size());
    for (int step = 0; step < 4; ++step) {
      const float length = std::sqrt(kernels::dot(axis, axis)) + 1e-30F;
      for (const std::size_t i : order) places[i] = kernels::dot(own.row(i), axis) / length;
      std::ranges::fill(axis, 0.0F);
      for (const std::size_t i : order) kernels::add_scaled(axis, places[i], own.row(i));
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return places[i]; });
  }
  const auto middle = order.begin() + std::ssize(order) / (2 * least_averaged) * least_averaged;
  group_rows(points, items_at<std::size_t>(rows, {order.begin(), middle}), groups);
  group_rows(points, items_at<std::size_t>(rows, {middle, order.end()}), groups);
}

}  // namespace

std::vector<Rows> near_groups(ConstBlock points, const Rows& rows) {
  std::vector<Rows> groups;
  if (rows.size() >= least_averaged) group_rows(points, rows, groups);
  return groups;
}

Buffer group_means(ConstBlock points, std::span<const Rows> groups) {
  Buffer means(groups.size(), points.cols);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    for (const std::size_t row : groups[g])
      kernels::add_scaled(means.row(g), 1 / static_cast<float>(groups[g].size()), points.row(row));
  }
  return means;
}

Quantiles::Quantiles(std::vector<float> values) : size_(values.size()) {
  if (values.empty()) return;
  std::ranges::sort(values);
  const std::size_t runs = std::clamp<std::size_t>(size_ / least_averaged, 1, most_runs);
  for (std::size_t run = 0; run < runs; ++run) {
    const std::size_t first = run * size_ / runs, end = (run + 1) * size_ / runs;
    const double sum = std::accumulate(values.data() + first, values.data() + end, 0.0);
    means_.push_back(static_cast<float>(sum / static_cast<double>(end - first)));
  }
  if (runs > 1 || size_ < 3) return;
  // Too few for two runs. The halves of a distribution lie one mean deviation from its mean.
  float deviation = 0;
  for (const float value : values)
    deviation += std::abs(value - means_[0]) / static_cast<float>(size_);
  means_ = {means_[0] - deviation, means_[0] + deviation};
}

// Past the outer means the tail is taken to be logistic.
float Quantiles::at(std::size_t rank) const {
  if (means_.size() == size_ || means_.size() == 1)
    return means_[std::min(rank, means_.size()) - 1];
  const auto runs = static_cast<double>(means_.size()), count = static_cast<double>(size_);
  const double place = (static_cast<double>(rank) - 0.5) * runs / count - 0.5;
  const double left = std::clamp(std::floor(place), 0.0, runs - 2);
  double along = place - left;
  if (along < 0 || along > 1) {
    const auto logit = [&](double run) {
      const double level = ((run + 0.5) * count / runs + 0.5) / (count + 1);
      return std::log(level / (1 - level));
    };
    along = (logit(place) - logit(left)) / (logit(left + 1) - logit(left));
  }
  const auto at = static_cast<std::size_t>(left);
  return static_cast<float>(means_[at] + along * (means_[at + 1] - means_[at]));
}

void Quantiles::save(const store::Writer& out, const std::string& name) const {
  out.floats(name, means_);
  out.count(name + "_count", size_);
}

// Formats 1 to 3 have no count, since they hold every number.
Quantiles Quantiles::load(const store::Reader& in, const std::string& name) {
  Quantiles quantiles;
  quantiles.means_ = in.floats(name);
  const std::size_t runs = quantiles.means_.size();
  quantiles.size_ = in.has(name + "_count") ? in.count(name + "_count", INT32_MAX) : runs;
  in.require(runs <= quantiles.size_ && (runs > 0 || quantiles.size_ == 0), name);
  return quantiles;
}

}  // namespace manyview::linalg
