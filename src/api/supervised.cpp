#include <algorithm>
#include <cmath>

#include "base/messages.hpp"
#include "base/thread_pool.hpp"
#include "dataset/columns.hpp"
#include "options/list.hpp"
#include "supervised/predict.hpp"
#include "supervised/train.hpp"

namespace manyview {

SupervisedModel::SupervisedModel(const Model& model, std::string_view task) : Model(model) {
  const auto* own = fit<supervised::Model>();
  if (own != nullptr && (task.empty() || own->kind->name == task)) return;
  refuse_kind(task.empty() ? "one that 'train' saved, such as a 'classifier'"
                           : fmt::format("the kind '{}'", task_named(task).model));
}

SupervisedModel SupervisedModel::train(const Cohort& cohort, const TrainOptions& options,
                                       const Run& run) {
  supervised::Model model = supervised::train(cohort.measurements(), cohort.info(), options, run);
  dataset::remember_reading(model.ensemble.schema, cohort);
  return SupervisedModel(Model(std::make_shared<const supervised::Model>(std::move(model))));
}

Predictions SupervisedModel::predict(const Views& views, const PredictOptions& options,
                                     const Run& run) const {
  options::require_own(options, task());
  return supervised::predict(*fit<supervised::Model>(), views, options, run);
}

Result SupervisedModel::predict_table(const Views& views, const PredictOptions& options,
                                      const Run& run) const {
  return fit<supervised::Model>()->calibration->columns(predict(views, options, run), options, run);
}

const Task& SupervisedModel::task() const { return *fit<supervised::Model>()->kind; }

const Labels& SupervisedModel::classes() const {
  return fit<supervised::Model>()->calibration->classes();
}

const TrainOptions& SupervisedModel::options() const { return fit<supervised::Model>()->options; }

const TrainingSummary& SupervisedModel::summary() const {
  return fit<supervised::Model>()->summary;
}

bool SupervisedModel::has_safeguards() const {
  return fit<supervised::Model>()->calibration->link() != nullptr;
}

// Tables of one row, which read what the caller has just given.
struct Predictor::State {
  SupervisedModel model;
  supervised::Inference inference;
  std::vector<std::vector<float>> rows{}, missing_codes{};
  dataset::CheckedTables tables{};
  ThreadPool workers{1};
};

Predictor::Predictor(const SupervisedModel& model, const PredictOptions& options)
    : state_(new State{model, {*model.fit<supervised::Model>(), options, 1}}) {
  for (std::size_t v = 0; v < model.views().size(); ++v) {
    const auto read = [state = state_.get(), v](std::size_t, std::span<float> out) {
      std::ranges::copy(state->rows[v], out.begin());
    };
    state_->missing_codes.push_back(dataset::missing_numbers(model.views()[v].reading.missing));
    state_->rows.emplace_back(model.views()[v].width);
    state_->tables.push_back({Matrix::generate(1, model.views()[v].width, read), {0}});
  }
}

Predictor::Predictor(Predictor&&) noexcept = default;
Predictor& Predictor::operator=(Predictor&&) noexcept = default;
Predictor::~Predictor() = default;

Prediction Predictor::predict(std::span<const std::span<const float>> rows) {
  const dataset::Schema& schema = state_->model.views();
  if (rows.size() != schema.size()) {
    refuse("{} rows were given for {} views; give one for each, empty where it is missing",
           rows.size(), schema.size());
  }
  for (std::size_t v = 0; v < schema.size(); ++v) {
    if (!rows[v].empty() && rows[v].size() != schema[v].width) {
      refuse("view '{}' has {} values, but the model was trained on {}; give the same columns",
             schema[v].name, rows[v].size(), schema[v].width);
    }
    if (!rows[v].empty()) dataset::check_row(rows[v], schema[v], 0);
    const std::span<float> own = std::span(state_->rows[v]).first(rows[v].size());
    std::ranges::copy(rows[v], own.begin());
    dataset::mark_missing(own, state_->missing_codes[v], schema[v].columns);
    const bool present = std::ranges::any_of(own, [](float x) { return !std::isnan(x); });
    state_->tables[v].present[0] = present ? 1 : 0;
  }
  const std::vector<fusion::Intake>& intakes =
      state_->model.fit<supervised::Model>()->ensemble.intakes;
  Prediction answer;
  // As a task, for the same treatment of denormals, and so the same bits, as in a batch.
  state_->workers.run(1, [&](std::size_t row, std::size_t) {
    for (std::size_t v = 0; v < rows.size(); ++v) {
      if (!intakes.empty() && !rows[v].empty()) intakes[v].apply(state_->rows[v]);
    }
    state_->inference.evaluator.read(state_->tables, {&row, 1});
    answer = state_->inference.answer(0);
  });
  return answer;
}

}  // namespace manyview
