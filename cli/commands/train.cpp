#include "arguments/model_options.hpp"
#include "arguments/task.hpp"
#include "arguments/values.hpp"
#include "manyview/output.hpp"
#include "commands/data_command.hpp"
#include "output/describe.hpp"

namespace manyview::cli {
namespace {

class Train : public DataCommand {
 public:
  Train()
      : DataCommand(
            "train", "Train a model of a class, a measurement or survival",
            {"genes.csv lipids.csv --labels clinic.csv --label-column stage -o model",
             "genes.csv --task survival --labels os.csv:months --event os.csv:status -o model",
             "handwritten.mat --preset paper -o model"}) {
    add_views();
    add_labels("Read each sample's class, value or time from this table, .npy file or PATH:COLUMN");
    add("Options", task_options(task_, request_, false));
    add("Options",
        {{"-o,--output", "MODEL", "Save the model in this file", set_text(path_), true}});
    add_groups();
    add(model_heading, flags_of(options::list(options_)));
    add_common_options();
  }

  void run() override {
    if (json_ && same_destination(path_, "-")) {
      refuse("--json and -o {} would share standard output; drop one", path_);
    }
    protect_inputs(path_);
    OutputFile file(path_);
    prepare_labels(task_, request_);
    const AnyModel model = trained();
    file.write(any_to_bytes(model));
    file.commit();
    console_.say(fmt::format("{}Saved {}\n", summary_table(model), path_));
    if (json_) print(describe(model, Style::json) + "\n");
  }

 private:
  [[nodiscard]] AnyModel trained() {
    const OutcomeOptions outcome =
        task_ == Task::classify ? OutcomeOptions() : outcome_options(options_);
    const io::Dataset data = read();
    const Run run = console_.run();
    if (task_ == Task::regress)
      return Regressor::train(data.views, data.values, outcome, run, data.groups);
    if (task_ == Task::survival)
      return SurvivalModel::train(data.views, data.follow_ups, outcome, run, data.groups);
    return Classifier::train(data.views, data.labels, options_, run, data.groups);
  }

  Task task_ = Task::classify;
  std::string path_;
  ClassifierOptions options_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace manyview::cli
