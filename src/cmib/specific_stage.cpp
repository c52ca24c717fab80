#include "cmib/specific_stage.hpp"

#include <algorithm>
#include <numeric>

#include "cmib/reconstruction.hpp"

namespace manyview::cmib {

SpecificStage::SpecificStage(const Problem& problem, Random random, ThreadPool& workers)
    : problem_(problem), workers_(workers), positions_(problem.views()), errors_(problem.views()) {
  const std::size_t code_dim = problem.recipe.code_dim;
  for (std::size_t v = 0; v < problem.views(); ++v) {
    encoders_.push_back(problem.encoder(v, code_dim, random));
    decoders_.push_back(
        problem.decoder(code_dim, target_width(problem.features[v].width()), random));
  }
}

double SpecificStage::step(const nn::Step& step) {
  const auto each_view = [&](const auto& work) {
    workers_.run(encoders_.size(), [&](std::size_t v, std::size_t) { work(v); });
  };
  each_view(
      [&](std::size_t v) { problem_.gather(v, step.rows, encoders_[v].input(), positions_[v]); });
  nn::forward(encoders_, workers_);
  each_view([&](std::size_t v) { feed(decoders_[v], encoders_[v].output()); });
  nn::forward(decoders_, workers_);
  each_view([&](std::size_t v) {
    errors_[v] = reconstruction_error(encoders_[v].input(), step.rows.size(), decoders_[v]);
  });
  nn::backward(decoders_, step.adam, workers_);
  each_view([&](std::size_t v) {
    const ConstBlock gradient = decoders_[v].input_gradient();
    for (std::size_t i = 0; i < gradient.rows; ++i) {
      std::ranges::copy(gradient.row(i), encoders_[v].output_gradient()[i]);
    }
  });
  nn::backward(encoders_, step.adam, workers_);
  return std::accumulate(errors_.begin(), errors_.end(), 0.0);
}

}  // namespace manyview::cmib
