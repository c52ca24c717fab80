#include "dataset/leaks.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "dataset/labels.hpp"

// Rows are put in the order of a column, with its gaps last. If the column tells the outcome, then
// neighbours in that order have nearly the same one, whatever the shape of the relation.

namespace manyview::dataset {
namespace {

constexpr std::size_t rows_at_first_sight = 64;
constexpr std::size_t most_leaks = 5;
constexpr double bar_for_gaps = 0.5;  // a gap is no measurement, so it should tell far less

struct Telling {
  double left = 1;       // of the usual difference between two outcomes
  bool is_copy = false;  // values and outcomes go one to one
};

// Some rows of a sample in random order, with each outcome as its rank.
class Outcomes {
 public:
  Outcomes(const Aspect& aspect, const ColumnSample& sample, std::size_t most)
      : is_class_(aspect.is_class), places_(row_range(0, sample.rows.size())) {
    const auto outcome = [&](std::size_t place) { return aspect.values[sample.rows[place]]; };
    std::erase_if(places_, [&](std::size_t place) { return std::isnan(outcome(place)); });
    Random(0).shuffle(places_);
    places_.resize(std::min(most, places_.size()));
    std::map<double, double> counts, ranks;
    for (const std::size_t place : places_) ++counts[outcome(place)];
    const auto rows = static_cast<double>(places_.size());
    log_orders_ = std::lgamma(rows + 1);
    for (double below = 0; const auto& [value, count] : counts) {
      const double rank = ranks[value] = below + count / 2;
      usual_ += (is_class_ ? rows - count : 2 * rank * (2 * rank - rows)) * count / rows;
      log_orders_ -= std::lgamma(count + 1);
      below += count;
    }
    for (const std::size_t place : places_) ranks_.push_back(ranks[outcome(place)]);
    kinds_ = counts.size();
    if (kinds_ < 2) return;
    least_ = is_class_ ? static_cast<double>(kinds_ - 1)
                       : ranks.rbegin()->second - ranks.begin()->second;
    if (is_class_) log_orders_ -= std::lgamma(static_cast<double>(kinds_) + 1);
  }

  [[nodiscard]] std::size_t size() const { return places_.size(); }

  // Whether none of so many columns of noise would leave as little.
  [[nodiscard]] bool is_beyond_chance(double left, std::size_t columns) const {
    return log_orders_ * std::pow(1 - left, 4) > std::log(1000 * static_cast<double>(columns));
  }

  [[nodiscard]] Telling told_by(std::span<const float> column, bool by_gaps_alone) const {
    std::vector<std::pair<float, std::uint32_t>> order;
    order.reserve(places_.size());
    for (const std::size_t place : places_) {
      const float x = std::isnan(column[place]) ? INFINITY : by_gaps_alone ? 0 : column[place];
      order.emplace_back(x, order.size());
    }
    std::ranges::sort(order);
    double sum = 0;
    std::size_t values = 1;
    for (std::size_t i = 1; i < order.size(); ++i) {
      const double step = std::abs(ranks_[order[i].second] - ranks_[order[i - 1].second]);
      sum += is_class_ && step > 0 ? 1 : step;
      values += order[i].first > order[i - 1].first ? 1 : 0;
    }
    if (!(usual_ > least_)) return {};
    return {(sum - least_) / (usual_ - least_), sum == least_ && values == kinds_};
  }

 private:
  bool is_class_;
  Rows places_;
  std::vector<double> ranks_;
  std::size_t kinds_ = 0;
  double usual_ = 0, least_ = 0;  // the sum of the steps in a random order, and in the best one
  double log_orders_ = 0;         // ln of how many orders the outcomes have
};

}  // namespace

Aspect aspect_of_classes(std::string name, const Labels& labels) {
  Aspect aspect{std::move(name), {}};
  for (const int code : encode_labels(labels).codes)
    aspect.values.push_back(code == EncodedLabels::none ? NAN : static_cast<double>(code));
  return aspect;
}

LeakFinder::LeakFinder(std::span<const Aspect> aspects, const Views& views) : aspects_(aspects) {
  for (const View& view : views) columns_ += view.values.cols();
}

void LeakFinder::add_view(const ColumnSample& sample, const Rows& passed_over) {
  for (const Aspect& aspect : aspects_) {
    Leak& leak = leaks_.emplace_back(Leak{leaks_.size() / aspects_.size(), {}, aspect.name});
    Leak& copy = copies_.emplace_back(leak);
    const Outcomes all(aspect, sample, SIZE_MAX), few(aspect, sample, rows_at_first_sight);
    const bool can_glance = few.size() < all.size() && few.is_beyond_chance(0.2, 1);
    const auto passes = [&](Telling telling, double bar) {
      return telling.left < bar && all.is_beyond_chance(telling.left, columns_);
    };
    for (std::size_t j = 0; j < sample.width && all.size() >= ColumnSample::fewest_rows; ++j) {
      const std::span<const float> column = sample.column(j);
      if (std::ranges::count(passed_over, j) > 0) continue;
      if (can_glance && few.told_by(column, false).left > 0.75) continue;
      const Telling telling = all.told_by(column, false);
      const bool has_gaps = std::ranges::any_of(column, [](float x) { return std::isnan(x); });
      if (passes(telling, aspect.bar) ||
          (has_gaps && passes(all.told_by(column, true), bar_for_gaps))) {
        leak.columns.push_back(j);
        if (telling.is_copy) copy.columns.push_back(j);
      }
    }
  }
}

std::vector<Leak> LeakFinder::found() const {
  std::vector<std::size_t> counts(aspects_.size());
  for (std::size_t at = 0; at < leaks_.size(); ++at)
    counts[at % counts.size()] += leaks_[at].columns.size();
  std::vector<Leak> found;
  for (std::size_t at = 0; at < leaks_.size(); ++at) {
    const std::size_t count = counts[at % counts.size()];
    const bool is_easy =
        aspects_[at % counts.size()].can_be_easy && (count > most_leaks || 2 * count > columns_);
    const Leak& leak = is_easy ? copies_[at] : leaks_[at];
    if (!leak.columns.empty()) found.push_back(leak);
  }
  return found;
}

}  // namespace manyview::dataset
