#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "manyview/model_file.hpp"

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
    add_task();
    add("Options",
        {{"-o,--output", "MODEL", "Save the model in this file", set_text(output_), true}});
    add_groups();
    add(model_heading, flags_of(options::list(options_)));
    add_common_options();
  }

  void run() override {
    if (json_ && same_destination(output_, "-")) {
      refuse("--json and -o {} would share standard output; drop one", output_);
    }
    io::require_extension(output_, ".safetensors");
    OutputFile file(claim_output(output_));
    require_flags_of(task_named(request_.task));
    const SupervisedModel model = SupervisedModel::train(read(), options_, console_.run());
    finish(file, to_bytes(model));
    console_.say(fmt::format("{}Saved {}\n", describe_training(model), output_));
    if (json_) print(describe(model, Style::json) + "\n");
  }

 private:
  TrainOptions options_;
};

}  // namespace

std::unique_ptr<Command> train_command() { return std::make_unique<Train>(); }

}  // namespace manyview::cli
