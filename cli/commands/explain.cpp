#include "manyview/explain.hpp"

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "manyview/model_file.hpp"

namespace manyview::cli {
namespace {

class Explain : public DataCommand {
 public:
  Explain()
      : DataCommand("explain", "List the views and columns behind a model's answers",
                    {"model genes.csv lipids.csv --labels stage.csv -o markers.csv",
                     "model genes.csv lipids.csv --sample patient17"}) {
    add("", {{"MODEL", "PATH", "Explain this model, which 'train' or 'cluster' saved",
              set_text(model_), true}});
    add_views();
    add_output("Write each view's and column's contribution to this file");
    add_labels(
        "Test each column against these outcomes. By default they are the classes stored with the "
        "views, if any");
    add_event();
    add_adjust();
    add_groups("count each group once in the tests");
    add_batches("Read each sample's batch, if the clusters were made with --batch");
    add("Options", flags_of(options::list(options_)));
    add("Options", {{"--sample", "ID", "Explain this sample alone", set_text(sample_)}});
    add_common_options();
  }

  void run() override {
    if (json_) {
      OutputFile out(claim_output(output_));
      return finish(out, to_json(explanation()) + "\n");
    }
    io::ResultWriter out = table_writer();
    Explanation found = explanation();
    if (!sample_.empty()) found.overall = {};  // which would repeat its one class
    out.write(to_result(found));
    out.commit();
  }

 private:
  [[nodiscard]] Explanation explanation() {
    const Model model = load(to_path(model_));
    request_.model = model.views();
    for (const Task* task : tasks()) {
      if (task->model != model.kind()) continue;
      request_.finds_labels = task->has_classes;
      if (task->has_classes || request_.labels.empty()) continue;
      request_.task = task->name;
      require_flags_of(*task);
    }
    if (!request_.labels.empty() && !request_.finds_labels && request_.task.empty())
      refuse("{} is explained by its own answers; drop --labels", model_);
    if (!request_.event.empty() && request_.task.empty())
      refuse("--event goes with a survival model and its times in --labels; drop it");
    if (!request_.batches.empty() && model.kind() != "clusterer")
      refuse("{} is no clusterer, and knows no batches; drop --batch", model_);
    const Cohort data = read();
    if (!sample_.empty()) options_.row = sample_row(data);
    Explanation found = explain(model, data, options_, console_.run());
    console_.clear_bar();
    return found;
  }

  [[nodiscard]] std::size_t sample_row(const Cohort& data) const {
    for (std::size_t row = 0; row < data.size(); ++row) {
      if (data.id(row) == sample_) return row;
    }
    refuse("--sample {}: no sample has that ID; give one such as '{}'", sample_, data.id(0));
  }

  std::string sample_;
  ExplainOptions options_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace manyview::cli
