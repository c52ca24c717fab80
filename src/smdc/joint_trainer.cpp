#include "smdc/joint_trainer.hpp"

#include <cmath>
#include <numeric>

#include "base/limits.hpp"
#include "smdc/evidence.hpp"

namespace manyview::smdc {

namespace {

// The log of each class's share of the rows, so that a view starts with about one unit of evidence
// in all. A class's gradient grows with its evidence, so past ten classes the shares are evened
// out. A ReLU that starts so low would never get a gradient.
std::vector<float> starting_shifts(const experts::Problem& problem, Activation activation) {
  std::vector<float> shifts(problem.outputs());
  if (activation == Activation::relu) return shifts;
  for (const std::size_t row : problem.labelled) {
    shifts[problem.target->strata().codes[row]] += problem.target->weight(row);
  }
  const float total = kernels::sum(shifts);
  const auto classes = static_cast<float>(shifts.size());
  for (float& shift : shifts)
    shift = std::lerp(-std::log(classes), std::log(shift / total), std::min(10 / classes, 1.0F));
  return shifts;
}

}  // namespace

JointTrainer::JointTrainer(const experts::Problem& problem, const TrainOptions& options,
                           std::vector<features::Features> inputs, Random& random,
                           ThreadPool& workers)
    : target_(*problem.target),
      options_(options),
      workers_(workers),
      dirichlet_(workers.size()),
      losses_(experts::batch_capacity(problem)) {
  const std::vector<float> shifts = starting_shifts(problem, *options.activation);
  double bytes = 0;
  for (features::Features& features : inputs) {
    const nn::Shape shape{.inputs = features.width(),
                          .hidden = problem.hidden,
                          .outputs = problem.outputs(),
                          .batch_norm = true};
    bytes += nn::learner_bytes(shape, losses_.size(), features.is_sparse());
    require_memory(bytes, "training these networks");
    learners_.emplace_back(shape, losses_.size(), Random(random.bits()));
    norms_.emplace_back(shifts, losses_.size());
    inputs_.emplace_back(problem, std::move(features), 0, Random(random.bits()));
    slopes_.emplace_back(losses_.size(), shape.outputs);
  }
}

double JointTrainer::step(const nn::Step& step) {
  const std::size_t rows = step.rows.size();
  nn::divide(learners_, workers_, [&](std::size_t first, std::size_t count, ThreadPool& workers) {
    workers.run(count, [&](std::size_t i, std::size_t) {
      inputs_[first + i].gather(step.rows, learners_[first + i].input());
    });
    nn::forward(learners().subspan(first, count), workers);
    workers.run(count, [&](std::size_t i, std::size_t) {
      norms_[first + i].forward(learners_[first + i].output());
    });
  });
  workers_.run_chunks(rows, kernels::line,
                      [&](std::size_t begin, std::size_t end, std::size_t worker) {
                        score(step, begin, end, dirichlet_[worker]);
                      });
  nn::divide(learners_, workers_, [&](std::size_t first, std::size_t count, ThreadPool& workers) {
    workers.run(count, [&](std::size_t i, std::size_t) {
      norms_[first + i].backward(learners_[first + i].output_gradient(), step.adam);
    });
    nn::backward(learners().subspan(first, count), step.adam, workers);
  });
  return std::accumulate(losses_.data(), losses_.data() + rows, 0.0) / static_cast<double>(rows);
}

// The loss and gradient of the step's rows from `begin` up to `end`.
void JointTrainer::score(const nn::Step& step, std::size_t begin, std::size_t end,
                         DirichletLoss& dirichlet) {
  // Calls `visit(i, slot)` for each of those rows that has view v, with its row in that network.
  const auto for_each_taken = [&](std::size_t v, const auto& visit) {
    for (std::size_t i = begin; i < end; ++i) {
      const std::size_t slot = inputs_[v].taken_before(i);
      if (inputs_[v].taken_before(i + 1) > slot) visit(i, slot);
    }
  };
  // Definition 2: e = Σᵥ eᵛ.
  dirichlet.reset(target_.link().outputs());
  for (std::size_t v = 0; v < inputs_.size(); ++v) {
    const Block evidence = learners_[v].output();
    const std::size_t first = inputs_[v].taken_before(begin);
    const Block own = evidence.row_slice(first, inputs_[v].taken_before(end) - first);
    kernels::apply(evidence_function(*options_.activation), own, own,
                   slopes_[v].all().row_slice(first, own.rows));
    for_each_taken(v, [&](std::size_t i, std::size_t slot) {
      dirichlet.add_evidence(i - begin, evidence.row(slot));
    });
  }
  // Eq. 10: the squared error of Eq. 11, the dissonance of Eq. 3 and the KL divergence of Eq. 8.
  kernels::DirichletTerms terms = annealed_penalties(options_, step.epoch);
  terms.squared_error = 1;
  dirichlet.evaluate(step.rows.subspan(begin, end - begin), target_.strata().codes, terms);
  for (std::size_t i = begin; i < end; ++i) {
    losses_[i] = target_.weight(step.rows[i]) * dirichlet.loss(i - begin);
  }
  for (std::size_t v = 0; v < inputs_.size(); ++v) {
    const Block gradient = learners_[v].output_gradient();
    for_each_taken(v, [&](std::size_t i, std::size_t slot) {
      const float weight = target_.weight(step.rows[i]) / static_cast<float>(step.rows.size());
      dirichlet.write_gradient(i - begin, weight, slopes_[v][slot], gradient[slot]);
    });
  }
}

std::vector<experts::Expert> JointTrainer::experts() const {
  std::vector<experts::Expert> experts(inputs_.size());
  for (std::size_t v = 0; v < inputs_.size(); ++v) {
    nn::Network network = learners_[v].freeze();
    norms_[v].fold_into(network.layers.back());
    experts[v].members = {inputs_[v].freeze(std::move(network))};
  }
  return experts;
}

}  // namespace manyview::smdc
