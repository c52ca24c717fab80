#include <algorithm>

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "manyview/model_file.hpp"

namespace manyview::cli {
namespace {

class Predict : public DataCommand {
 public:
  Predict()
      : DataCommand("predict", "Predict for new samples, and say how sure each answer is",
                    {"model genes.csv lipids.csv -o predictions.csv",
                     "model genes=new_cohort.tsv.gz --coverage 0.95"}) {
    add("", {{"MODEL", "PATH", "Use this model, which 'train' saved", set_text(model_), true}});
    add_views();
    add_output("Write the predictions to this file");
    add("Options", flags_of(options::list(options_)));
    add_common_options();
  }

  void run() override {
    io::ResultWriter out = table_writer();
    const SupervisedModel model(load(to_path(model_)));
    if (const Task* other = model.task().refers("times");
        other != nullptr && !options_.times.empty())
      model.refuse_kind(fmt::format("the kind '{}' for --times", other->model));
    request_.model = model.views();
    read(true, [&](const Cohort& data) {
      for_each_chunk(data, "predicting", [&](const Views& views, const Run& run) {
        const Result answers = model.predict_table(views, options_, run);
        console_.clear_bar();
        out.write(answers, &data);
      });
    });
    console_.clear_bar();
    out.commit();
  }

 private:
  PredictOptions options_;
};

}  // namespace

std::unique_ptr<Command> predict_command() { return std::make_unique<Predict>(); }

}  // namespace manyview::cli
