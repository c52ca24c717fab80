#include <algorithm>

#include "api/metadata.hpp"
#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "dataset/labels.hpp"
#include "output/predictions.hpp"

namespace manyview::cli {
namespace {

Names view_names(const std::vector<ViewSchema>& views) {
  Names names(views.size());
  std::ranges::transform(views, names.begin(), &ViewSchema::name);
  return names;
}

class Predict : public DataCommand {
 public:
  Predict()
      : DataCommand("predict", "Predict for new samples, and say how sure each answer is",
                    {"model genes.csv lipids.csv -o predictions.csv",
                     "model genes=new_cohort.tsv.gz --coverage 0.95"}) {
    add("", {{"MODEL", "PATH", "Use this model, which 'train' saved", set_text(model_), true}});
    add_views();
    add("Options", destination_.options("Write the predictions to this file"));
    add("Options", flags_of(options::list(options_)));
    add("Options", {{"--times", "T,T...",
                     "For survival, also give the chance of no event by each of these times",
                     [this](const std::string& text) { set_times(text); }}});
    add_common_options();
  }

  void run() override {
    protect_inputs(destination_.path, model_);
    ResultWriter out(destination_, json_);
    const AnyModel model = load_any(model_);
    if (!times_.empty() && !std::holds_alternative<SurvivalModel>(model)) {
      refuse_kind(model, model_, "the kind 'survival' for --times");
    }
    if (const auto* classifier = std::get_if<Classifier>(&model)) return predict(out, *classifier);
    if (const auto* regressor = std::get_if<Regressor>(&model)) return predict(out, *regressor);
    if (const auto* survival = std::get_if<SurvivalModel>(&model)) return predict(out, *survival);
    refuse_kind(model, model_, "the kind 'classifier', 'regressor' or 'survival'");
  }

 private:
  void set_times(const std::string& text) {
    for (const std::string& item : split_at_commas(text)) {
      const double time = dataset::as_number(item).value_or(-1);
      if (time < 0) refuse("give times of 0 or more, such as 12,60");
      if (std::ranges::count(times_, item, &Time::typed) == 0) times_.push_back({item, time});
    }
  }

  void predict(ResultWriter& out, const Classifier& model) {
    const ClassColumns columns{model.classes(), view_names(model.views()), model.has_safeguards()};
    write_all(
        out, model.views(), columns.names(),
        [&](const Views& views, const Run& run) { return model.predict(views, options_, run); },
        [&](const Prediction& answer) { columns.write(out, answer); });
  }

  void predict(ResultWriter& out, const Regressor& model) {
    write_all(
        out, model.views(), EstimateColumns{view_names(model.views())}.names(),
        [&](const Views& views, const Run& run) { return model.predict(views, options_, run); },
        [&](const Estimate& answer) { EstimateColumns::write(out, answer); });
  }

  void predict(ResultWriter& out, const SurvivalModel& model) {
    PrognosisColumns columns{view_names(model.views())};
    for (const auto& [typed, time] : times_) {
      columns.times.push_back(typed);
      if (time <= model.times().back()) continue;
      warn(console_.run(),
           "the time {} is past the follow-up, which ends at {}, so s_{} is the chance at that "
           "end; check the unit of time",
           typed, model.times().back(), typed);
    }
    const auto write_row = [&](const Prognosis& answer) {
      std::vector<double> chances;
      chances.reserve(times_.size());
      for (const Time& at : times_) chances.push_back(model.survival(answer.risk, at.time));
      PrognosisColumns::write(out, answer, chances);
    };
    write_all(
        out, model.views(), columns.names(),
        [&](const Views& views, const Run& run) { return model.predict(views, run); }, write_row);
  }

  template <class Answer, class WriteRow>
  void write_all(ResultWriter& out, const std::vector<ViewSchema>& schema, Names columns,
                 const Answer& answer, const WriteRow& write_row) {
    request_.model = schema;
    const io::Dataset data = read();
    columns.insert(columns.begin(), "id");
    out.start(columns);
    for_each_chunk(data, "predicting", [&](std::size_t first, const Views& views, const Run& run) {
      const auto answers = answer(views, run);
      console_.clear_bar();
      for (std::size_t row = 0; row < answers.size(); ++row) {
        out.text(data.id(first + row));
        write_row(answers[row]);
      }
    });
    console_.clear_bar();
    out.commit();
  }

  struct Time {
    std::string typed;
    double time;
  };

  std::vector<Time> times_;
  std::string model_;
  Destination destination_;
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace manyview::cli
