#include <algorithm>
#include <filesystem>
#include <optional>

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "manyview/model_file.hpp"

namespace manyview::cli {
namespace {

constexpr const char* supervised_heading = "With labels to predict";
constexpr const char* cluster_heading = "With --task cluster";

class Evaluate : public DataCommand {
 public:
  Evaluate()
      : DataCommand("evaluate", "Measure how well a model would do, and which views matter",
                    {"genes.csv lipids.csv --labels stage.csv --report report.html",
                     "scans.npy notes.csv --labels stage.csv --groups patients.csv --json",
                     "new_genes.csv --labels new_stage.csv --model model",
                     "genes.csv lipids.csv --task cluster -k 4"}) {
    add_views();
    add_labels("Read each sample's class, value or time from this file. A clustering needs none");
    add_evaluation_options();
    add_model_options();
    add_common_options();
  }

  void run() override {
    const std::optional<SupervisedModel> saved = saved_model();
    const bool clusters = request_.task == "cluster";
    for (const Given& one : given) {
      if (one.heading == (clusters ? supervised_heading : cluster_heading))
        refuse("{} is for --task {}; drop it, or choose that task", one.flag(),
               clusters ? "classify" : "cluster");
    }
    if (clusters) request_.task.clear();
    request_.finds_labels = true;
    require_flags_of(clusters ? *tasks().front() : task_named(request_.task));
    io::require_extension(output_, json_ ? ".json" : ".txt");
    io::require_extension(report_path_, ".html");
    OutputFile out(claim_output(output_));
    if (!report_path_.empty()) report_file_.emplace(claim_output(report_path_));
    std::optional<io::ResultWriter> predictions;
    if (!predictions_path_.empty())
      predictions.emplace(claim_output(predictions_path_), false, verbatim_);
    if (!figure_folder_.empty()) make_folder(figure_folder_, "--figures");
    options_.charts = report_file_ || !figure_folder_.empty();
    const Cohort data = read();
    if (clusters)
      return present(out, evaluate_clusterer(data, clusterer_, options_, console_.run()));
    Evaluation evaluation = saved ? evaluate(*saved, data, options_, console_.run())
                                  : evaluate(data, training_, options_, console_.run());
    if (predictions) {
      std::vector<std::size_t> samples(evaluation.held_out.size());
      std::ranges::transform(evaluation.held_out, samples.begin(), &HeldOut::row);
      console_.clear_bar();
      predictions->write(evaluation.table, &data, samples);
      predictions->commit();
      console_.say(fmt::format("Saved {}\n", predictions_path_));
    }
    present(out, std::move(evaluation));
  }

 private:
  // It settles the task, and the views that the tables are read as.
  [[nodiscard]] std::optional<SupervisedModel> saved_model() {
    if (model_.empty()) return std::nullopt;
    require_no_training("training, and --model is scored as it is");
    SupervisedModel model(load(to_path(model_)));
    if (request_.task != tasks().front()->name && request_.task != model.task().name)
      refuse("{} was trained for another task; drop --task", model_);
    request_.task = model.task().name;
    request_.model = model.views();
    return model;
  }

  void add_evaluation_options() {
    add_task({"cluster"});
    add("Options",
        {{"-o,--output", "FILE", "Write the scores to this file (default: standard output)",
          set_text(output_)},
         {"--report", "HTML", "Also write a page of findings and charts", set_text(report_path_)},
         {"--figures", "FOLDER", "Also write each chart to this folder, as SVG",
          set_text(figure_folder_)}});
    add(supervised_heading,
        {{"--model", "MODEL", "Score this saved model, and train nothing", set_text(model_)},
         {"--order", "FILE[:COLUMN]",
          "Read each sample's time, and test each model only on later samples",
          set_text(request_.order)},
         {"--retrain", "", "Also train without each view, to see what it adds",
          set_true(options_.retrain)},
         {"--baseline", "VIEW,...",
          "Also train on these views alone, such as the clinic, to see what the others add",
          [this](const std::string& text) { options_.baseline = io::split_list(text); }},
         {"--predictions", "CSV", "Also write every held-out answer", set_text(predictions_path_)},
         {"--verbatim", "",
          "Write text exactly in --predictions, with no ' before what a spreadsheet would run as a "
          "formula",
          set_true(verbatim_)},
         {"--show-ids", "",
          "In the report, show single samples: name those that are most often wrong, with their "
          "outcomes",
          set_true(options_.show_ids)}});
    add_adjust(supervised_heading);
    add_groups("never train and test on the same group", supervised_heading);
    add_batches("Read each sample's batch, and remove its effect", cluster_heading);
    for (Option option : flags_of(options::list(options_))) {
      option.for_training = option.flags == "--folds";
      add(option.flags == "--repeats" ? "Options" : supervised_heading, {option});
    }
    add(cluster_heading,
        {{.flags = "-k,--clusters",
          .value = "N",
          .help =
              "Make this many clusters. By default there is one for each class, or the data decide",
          .set = set_count(clusterer_.clusters, 2),
          .for_training = true}});
  }

  // --task may come last, so a training option is given to both models.
  void add_model_options() {
    std::vector<Option> of_embedder = flags_of(options::list(clusterer_.embedder), true);
    for (Option option : flags_of(options::list(training_), true)) {
      const auto twin = std::ranges::find(of_embedder, option.flags, &Option::flags);
      if (twin == of_embedder.end()) {
        add(supervised_heading, {option});
        continue;
      }
      option.set = [own = option.set, other = twin->set](const std::string& text) {
        own(text);
        other(text);
      };
      add(model_heading, {option});
      of_embedder.erase(twin);
    }
    add(cluster_heading, of_embedder);
  }

  void present(OutputFile& out, auto evaluation) {
    console_.clear_bar();
    evaluation.report.settings = settings();
    if (report_file_) {
      finish(*report_file_, to_html(evaluation.report));
      console_.say(fmt::format("Saved {}\n", report_path_));
    }
    if (!figure_folder_.empty()) {
      const std::vector<Figure> figures = to_figures(evaluation.report);
      for (const auto& [stem, svg, data] : figures) {
        OutputFile file(claim_output(path_text(to_path(figure_folder_) / (stem + ".svg"))));
        finish(file, svg);
      }
      console_.say(fmt::format("Saved {} figures in {}\n", figures.size(), figure_folder_));
    }
    finish(out, json_ ? to_json(evaluation) + "\n" : to_text(evaluation.report));
  }

  std::string report_path_;
  std::optional<OutputFile> report_file_;
  std::string figure_folder_;
  std::string predictions_path_;
  EvaluationOptions options_;
  TrainOptions training_;
  ClustererOptions clusterer_;
};

}  // namespace

std::unique_ptr<Command> evaluate_command() { return std::make_unique<Evaluate>(); }

}  // namespace manyview::cli
