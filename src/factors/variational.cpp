#include "factors/variational.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "kernels/elementwise.hpp"
#include "kernels/matmul.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/microaggregation.hpp"
#include "linalg/points.hpp"

namespace manyview::factors {
namespace {

using kernels::add_scaled;
using kernels::dot;

constexpr int dense_steps = 5;

// As shares of each output's variance. Without a floor, two equal columns would rule all. The L
// levels of a category repeat each other by L / (L − 1), which must not make a factor.
std::vector<float> least_noises(const features::Scaler& scaler) {
  std::vector<float> least;
  while (least.size() < scaler.outputs()) {
    std::size_t end = least.size() + 1;
    while (end < scaler.outputs() && scaler.column_of(end) == scaler.column_of(end - 1)) ++end;
    const auto levels = static_cast<float>(end - least.size());
    least.resize(end, levels > 1 ? levels / (levels - 1) : 0.02F);
  }
  return least;
}

// Kaiser's (1958), by turning each pair of rows of `loadings`. The rows of `along` turn with them.
void varimax(Block loadings, Block along) {
  const auto count = static_cast<float>(loadings.cols);
  std::vector<float> u(loadings.cols), v(u), ones(loadings.cols, 1);
  for (int sweep = 0; sweep < 8; ++sweep) {
    float widest = 0;
    for (std::size_t a = 0; a < loadings.rows; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const float *x = loadings[a], *y = loadings[b];
        for (std::size_t j = 0; j < u.size(); ++j) {
          u[j] = x[j] * x[j] - y[j] * y[j];
          v[j] = 2 * x[j] * y[j];
        }
        const float su = dot(u, ones), sv = dot(v, ones);
        const float angle = std::atan2(2 * (dot(u, v) - su * sv / count),
                                       dot(u, u) - dot(v, v) - (su * su - sv * sv) / count) /
                            4;
        widest = std::max(widest, std::abs(angle));
        const float cosine = std::cos(angle), sine = std::sin(angle);
        for (const Block rows : {loadings, along}) {
          float *p = rows[a], *q = rows[b];
          for (std::size_t j = 0; j < rows.cols; ++j) {
            const float first = p[j];
            p[j] = cosine * first + sine * q[j];
            q[j] = cosine * q[j] - sine * first;
          }
        }
      }
    }
    if (widest < 0.01F) return;
  }
}

}  // namespace

Variational::Variational(Model model, const dataset::CheckedTables& tables, const Rows& rows,
                         const Rows& batch_of, std::size_t count, Random random)
    : model_(std::move(model)), scores_(rows.size(), count), dropped_(count) {
  std::vector<Rows> views_of(rows.size());
  for (std::size_t v = 0; v < tables.size(); ++v) {
    Rows places = row_range(0, rows.size());
    std::erase_if(places, [&](std::size_t at) { return !tables[v].has(rows[at]); });
    for (const std::size_t at : places) views_of[at].push_back(v);
    const Rows own = items_at<std::size_t>(rows, places);
    features::ScaledRows x(model_.views[v].scaler, tables[v].values, own,
                           items_at<std::size_t>(batch_of, own));
    x.centre(model_.views[v].means = x.means(1 + model_.batches.size()));
    const std::vector<float> known = x.known(), squares = x.squares();
    std::vector<float> precisions(x.width());
    std::vector<float> least_errors = least_noises(model_.views[v].scaler);
    for (std::size_t j = 0; j < x.width(); ++j) {
      least_errors[j] *= squares[j];
      precisions[j] = squares[j] > 1e-6F ? known[j] / std::max(squares[j], least_errors[j]) : 0;
    }
    const Buffer zeros(count, x.width());
    views_.push_back({places, std::move(x), known, squares, least_errors, precisions, zeros, zeros,
                      zeros, std::vector<float>(count, 1), std::vector<float>(count, 0.5F),
                      Buffer(count, count)});
  }
  std::map<Rows, Rows> by_views;
  for (std::size_t at = 0; at < rows.size(); ++at) by_views[views_of[at]].push_back(at);
  for (const auto& [views, places] : by_views) patterns_.push_back({views, places});
  start(random);
}

// From the views side by side, each with the same variance in all.
void Variational::start(Random random) {
  const auto for_each_view = [&](const auto& visit) {
    for (std::size_t first = 0; const View& view : views_) {
      const float variance = kernels::sum(view.squares) / static_cast<float>(view.places.size());
      if (variance > 0) visit(view, first, 1 / std::sqrt(variance));
      first += view.x.width();
    }
  };
  linalg::ImplicitRows joined{scores_.rows(), 0, {}, {}};
  for (const View& view : views_) joined.cols += view.x.width();
  joined.multiply = [&](ConstBlock b, Block out) {
    for (std::size_t at = 0; at < out.rows; ++at) std::ranges::fill(out.row(at), 0.0F);
    for_each_view([&](const View& view, std::size_t first, float gain) {
      Buffer part(view.places.size(), b.cols);
      view.x.multiply(b.row_slice(first, view.x.width()), part);
      for (std::size_t i = 0; i < part.rows(); ++i)
        add_scaled(out.row(view.places[i]), gain, part.row(i));
    });
  };
  joined.multiply_transposed = [&](ConstBlock b, Block out) {
    for_each_view([&](const View& view, std::size_t first, float gain) {
      Buffer part(view.places.size(), b.cols);
      for (std::size_t i = 0; i < part.rows(); ++i)
        add_scaled(part.row(i), gain, b.row(view.places[i]));
      view.x.multiply_transposed(part, out.row_slice(first, view.x.width()));
    });
  };
  const auto [axes, variances] = linalg::principal_axes(joined, scores_.cols(), random, 4);
  joined.multiply(axes, scores_);
  for (std::size_t at = 0; at < scores_.rows(); ++at) {
    for (std::size_t k = 0; k < scores_.cols(); ++k)
      scores_[at][k] /= std::sqrt(variances[k] + 1e-9F);
  }
  for (View& view : views_) {
    if (!view.places.empty()) view.moments = linalg::gram(linalg::copy_rows(scores_, view.places));
  }
}

void Variational::run(int count, ThreadPool& workers, Monitor& monitor) {
  for (int step = 0; step < count; ++step) {
    workers.run(views_.size(), [&](std::size_t v, std::size_t) {
      update_loadings(views_[v], steps_ >= dense_steps);
    });
    if (++steps_ == dense_steps) rotate();
    update_scores(workers);
    monitor.advance(1);
  }
}

// A gap counts as the model's own guess of it. A slab is in units of its column's variance.
void Variational::update_loadings(View& view, bool is_sparse) const {
  if (view.places.empty()) return;
  const std::size_t width = view.x.width(), count = scores_.cols();
  const Buffer z = linalg::copy_rows(scores_, view.places);
  std::vector<float> squares = view.squares, scales(width), evidence(width);
  Buffer products(width, count);
  if (view.x.has_gaps()) {
    kernels::transpose(view.means, products);
    for (std::size_t i = 0; i < z.rows(); ++i) {
      for (const std::size_t j : view.x.gaps(i)) {
        const float guess = dot(products.row(j), z.row(i));
        view.x.fill_gap(i, j, guess);
        squares[j] += guess * guess;
      }
    }
  }
  view.x.multiply_transposed(z, products);
  const Buffer sums = linalg::transposed(products);
  float columns = 0, sharpness = 0;
  for (std::size_t j = 0; j < width; ++j) {
    const bool varies = view.precisions[j] > 0;
    scales[j] = varies ? view.known[j] / view.squares[j] : 1;
    columns += varies ? 1 : 0;
    sharpness += view.precisions[j] / scales[j];
  }
  if (columns == 0) return;
  // A slab narrower than a loading's own error could not be told from the spike.
  const float narrowest = sharpness / columns * static_cast<float>(z.rows()) / 4;
  Buffer space(3, width);
  float *slab_means = space[0], *slab_variances = space[1], *odds = space[2];
  for (std::size_t k = 0; k < count; ++k) {
    if (dropped_[k]) continue;
    std::ranges::copy(sums.row(k), evidence.begin());
    for (std::size_t l = 0; l < count; ++l) {
      if (l != k) add_scaled(evidence, -view.moments[k][l], view.means.row(l));
    }
    const float alpha = view.slab_precisions[k], own = view.moments[k][k];
    for (std::size_t j = 0; j < width; ++j) {
      slab_variances[j] = 1 / (view.precisions[j] * own + alpha * scales[j]);
      slab_means[j] = slab_variances[j] * view.precisions[j] * evidence[j];
      odds[j] = std::max(-slab_means[j] * view.precisions[j] * evidence[j] / 2, -60.0F);
    }
    kernels::apply(kernels::Function::exp, space.all().row_slice(2, 1),
                   space.all().row_slice(2, 1));
    const float prior_odds = is_sparse ? 1 / view.densities[k] - 1 : 0;
    float *means = view.means[k], *variances = view.variances[k], *inclusions = view.inclusions[k];
    for (std::size_t j = 0; j < width; ++j) {
      const float varies = view.precisions[j] > 0 ? 1 : 0;
      inclusions[j] =
          varies / (1 + prior_odds * odds[j] / std::sqrt(alpha * scales[j] * slab_variances[j]));
      means[j] = inclusions[j] * slab_means[j];
      evidence[j] = inclusions[j] * (slab_means[j] * slab_means[j] + slab_variances[j]);
      variances[j] = evidence[j] - means[j] * means[j];
    }
    const float included = kernels::sum(view.inclusions.row(k));
    view.slab_precisions[k] = std::min((included + 1) / (dot(evidence, scales) + 1), narrowest);
    if (is_sparse) view.densities[k] = (included + 0.5F) / (columns + 2);
  }
  // E |x − Z w|² = |x|² − 2 wᵀ Zᵀx + wᵀ S w + Σ Var(w) diag S
  const Buffer fitted = linalg::product(view.moments, view.means);
  for (std::size_t k = 0; k < count; ++k) {
    const float *means = view.means[k], *variances = view.variances[k], *fit = fitted[k],
                *sum = sums[k];
    for (std::size_t j = 0; j < width; ++j)
      squares[j] += means[j] * (fit[j] - 2 * sum[j]) + variances[j] * view.moments[k][k];
  }
  for (std::size_t j = 0; j < width; ++j) {
    if (view.precisions[j] > 0)
      view.precisions[j] = view.known[j] / std::max(squares[j], view.least_errors[j]);
  }
}

void Variational::update_scores(ThreadPool& workers) {
  const std::size_t count = scores_.cols();
  std::vector<Buffer> sums(views_.size()), grams(views_.size(), Buffer(count, count));
  workers.run(views_.size(), [&](std::size_t v, std::size_t) {
    const View& view = views_[v];
    if (view.places.empty()) return;
    Buffer weighted = linalg::transposed(view.means);
    for (std::size_t j = 0; j < weighted.rows(); ++j) {
      for (float& weight : weighted.row(j)) weight *= view.precisions[j];
    }
    view.x.multiply(weighted, sums[v] = Buffer(view.places.size(), count));
    kernels::multiply(view.means, weighted, grams[v]);
    for (std::size_t k = 0; k < count; ++k)
      grams[v][k][k] += dot(view.variances.row(k), view.precisions);
  });
  Buffer totals(scores_.rows(), count);
  for (std::size_t v = 0; v < views_.size(); ++v) {
    for (std::size_t i = 0; const std::size_t at : views_[v].places)
      add_scaled(totals.row(at), 1, sums[v].row(i++));
    views_[v].moments = Buffer(count, count);
  }
  std::vector<float> sizes(count);
  for (const auto& [views, places] : patterns_) {
    Buffer precision(count, count), covariance(count, count);
    for (std::size_t k = 0; k < count; ++k) {
      for (const std::size_t v : views) add_scaled(precision.row(k), 1, grams[v].row(k));
      covariance[k][k] = 1;
    }
    linalg::factor_with_ridge(precision, 1).solve(covariance);
    const Buffer z = linalg::product(linalg::copy_rows(totals, places), covariance);
    for (std::size_t i = 0; i < z.rows(); ++i) std::ranges::copy(z.row(i), scores_[places[i]]);
    Buffer moments(count, count);
    kernels::multiply_transposed(z, z, moments);
    for (std::size_t k = 0; k < count; ++k) {
      add_scaled(moments.row(k), static_cast<float>(places.size()), covariance.row(k));
      for (const std::size_t v : views) add_scaled(views_[v].moments.row(k), 1, moments.row(k));
      sizes[k] += moments[k][k] / static_cast<float>(scores_.rows());
    }
  }
  // The prior alone would take hundreds of steps to bring each factor to its variance of 1.
  for (float& size : sizes) size = std::sqrt(size);
  for (std::size_t k = 0; k < count; ++k) {
    for (std::size_t at = 0; at < scores_.rows(); ++at) scores_[at][k] /= sizes[k];
    for (View& view : views_) {
      for (float& weight : view.means.row(k)) weight *= sizes[k];
      for (std::size_t l = 0; l < count; ++l) view.moments[k][l] /= sizes[k] * sizes[l];
    }
  }
}

// Towards sparse loadings, which mean-field steps would take long to find. Each view counts alike.
void Variational::rotate() {
  std::size_t width = 0;
  for (const View& view : views_) width += view.x.width();
  const std::size_t count = scores_.cols();
  Buffer joined(count, width), rotation(count, count);
  for (std::size_t k = 0; k < count; ++k) {
    rotation[k][k] = 1;
    for (float* to = joined[k]; const View& view : views_) {
      for (std::size_t j = 0; j < view.x.width(); ++j)
        *to++ = view.precisions[j] > 0
                    ? view.means[k][j] * std::sqrt(view.known[j] / view.squares[j] /
                                                   static_cast<float>(view.x.width()))
                    : 0;
    }
  }
  varimax(joined, rotation);
  for (View& view : views_) view.means = linalg::product(rotation, view.means);
}

// In units of the noise, its first component has the variance (1 + √(p / n))² (Marchenko and
// Pastur). The factor's strongest column is left out, since any column predicts itself.
bool Variational::stands_out(std::size_t factor) const {
  std::vector<std::map<std::size_t, float>> strengths(views_.size());
  float* strongest = nullptr;
  for (std::size_t v = 0; v < views_.size(); ++v) {
    const View& view = views_[v];
    for (std::size_t j = 0; j < view.x.width(); ++j) {
      if (view.inclusions[factor][j] < 0.5F) continue;
      float& own = strengths[v][model_.views[v].scaler.column_of(j)];
      own += view.precisions[j] * view.means[factor][j] * view.means[factor][j];
      if (strongest == nullptr || own > *strongest) strongest = &own;
    }
  }
  if (strongest != nullptr) *strongest = 0;
  return std::ranges::any_of(row_range(0, views_.size()), [&](std::size_t v) {
    double strength = 0;
    for (const auto& [column, own] : strengths[v]) strength += own;
    const auto rows = static_cast<double>(views_[v].places.size());
    const double edge = std::pow(1 + std::sqrt(static_cast<double>(views_[v].x.width()) / rows), 2);
    return strength > (1.25 + 12 / rows) * (edge - 1);
  });
}

// (Σ z²)² / Σ z⁴ counts the rows that carry it. For a Gaussian that is a third of them.
std::optional<std::size_t> Variational::dominating_row(std::size_t factor) const {
  double squares = 0, fourths = 0;
  const Rows all = row_range(0, scores_.rows());
  const auto square = [&](std::size_t at) { return std::pow(scores_[at][factor], 2.0); };
  for (const std::size_t at : all) {
    squares += square(at);
    fourths += square(at) * square(at);
  }
  const double least = std::min(linalg::least_averaged - 1.0, static_cast<double>(all.size()) / 8);
  if (squares < 1e-3 || squares * squares >= least * fourths) return std::nullopt;
  return std::ranges::max(all, {}, square);
}

void Variational::drop(std::size_t factor) {
  dropped_[factor] = true;
  for (View& view : views_) {
    for (Buffer* numbers : {&view.means, &view.variances, &view.inclusions})
      std::ranges::fill(numbers->row(factor), 0.0F);
  }
}

Model Variational::result() const {
  Model model = model_;
  for (std::size_t v = 0; v < views_.size(); ++v) {
    const View& view = views_[v];
    ViewFactors& own = model.views[v];
    own.precisions = view.precisions;
    own.loadings = Buffer(view.x.width(), scores_.cols());
    own.explained.assign(scores_.cols(), 0);
    float variance = 1e-30F;
    for (std::size_t j = 0; j < view.x.width(); ++j) {
      variance += view.squares[j] / std::max(view.known[j], 1.0F);
      for (std::size_t k = 0; k < scores_.cols(); ++k) {
        const float weight = own.loadings[j][k] =
            view.inclusions[k][j] < 0.5F ? 0 : view.means[k][j];
        own.explained[k] += weight * weight * view.moments[k][k] /
                            std::max<float>(static_cast<float>(view.places.size()), 1);
      }
    }
    for (float& share : own.explained) share = std::min(share / variance, 1.0F);
  }
  return model;
}

}  // namespace manyview::factors
