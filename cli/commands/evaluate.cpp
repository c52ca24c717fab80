#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>

#include "api/metadata.hpp"
#include "arguments/model_options.hpp"
#include "arguments/task.hpp"
#include "arguments/values.hpp"
#include "manyview/output.hpp"
#include "commands/data_command.hpp"
#include "output/evaluation.hpp"
#include "report/report.hpp"

namespace manyview::cli {
namespace {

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
    const std::optional<AnyModel> saved = saved_model();
    check_call();
    OutputFile out(path_);
    if (!report_path_.empty()) report_file_.emplace(report_path_);
    if (!predictions_.path.empty()) predictions_file_.emplace(predictions_, false);
    prepare_labels(task_, request_);
    out.write(task_ == Task::cluster ? evaluate_clusters() : evaluate_outcomes(saved));
    out.commit();
  }

 private:
  enum Family { supervised, cluster };  // of tasks

  [[nodiscard]] bool draws() const { return report_file_ || !figure_folder_.empty(); }

  // It settles the task, and the views that the tables are read as.
  [[nodiscard]] std::optional<AnyModel> saved_model() {
    if (model_path_.empty()) return std::nullopt;
    if (!training_flag_.empty())
      refuse("{} is for training, and --model is scored as it is; drop one", training_flag_);
    AnyModel model = load_any(model_path_);
    const Task given = task_;
    std::visit(
        [&]<class Kind>(const Kind& kind) {
          if constexpr (requires { kind.summary().sources; }) {
            request_.model = kind.views();
            task_ = std::is_same_v<Kind, Classifier>  ? Task::classify
                    : std::is_same_v<Kind, Regressor> ? Task::regress
                                                      : Task::survival;
          } else {
            refuse_kind(model, model_path_, "the kind 'classifier', 'regressor' or 'survival'");
          }
        },
        model);
    if (given != Task::classify && given != task_)
      refuse("{} was trained for another task; drop --task", model_path_);
    return model;
  }

  [[nodiscard]] std::string evaluate_clusters() {
    const io::Dataset data = read();
    validation::Illustrations drawn;
    const ClustererEvaluation evaluation =
        validation::repeat_clustering(data.views, data.labels, clusterer_, options_, console_.run(),
                                      draws() ? &drawn : nullptr, {data.batches, data.ids});
    console_.clear_bar();
    if (draws()) save(report::report_of(evaluation, drawn, settings()));
    return json_ ? to_json(evaluation) + "\n" : as_text(evaluation);
  }

  [[nodiscard]] std::string evaluate_outcomes(const std::optional<AnyModel>& saved) {
    const OutcomeOptions outcome =
        task_ == Task::classify ? OutcomeOptions() : outcome_options(classifier_);
    // A new cohort may hold one class alone.
    if (saved && task_ == Task::classify) request_.label_use = io::LabelUse::optional;
    const io::Dataset data = read();
    options_.order = data.order;
    const auto cohort = [&]<class Kind>(std::type_identity<Kind>, const auto& outcomes,
                                        const auto& untrained) {
      return saved
                 ? validation::cohort_of(data.views, outcomes, std::get<Kind>(*saved), data.groups)
                 : validation::cohort_of(data.views, outcomes, untrained, data.groups);
    };
    const validation::Study study = validation::study(
        task_ == Task::classify ? cohort(std::type_identity<Classifier>(), data.labels, classifier_)
        : task_ == Task::regress
            ? cohort(std::type_identity<Regressor>(), data.values, outcome)
            : cohort(std::type_identity<SurvivalModel>(), data.follow_ups, outcome),
        options_, console_.run(),
        draws() ? validation::Illustrate::yes : validation::Illustrate::no);
    console_.clear_bar();
    if (predictions_file_) {
      write_held_out(*predictions_file_, study, data);
      console_.say(fmt::format("Saved {}\n", predictions_.path));
    }
    if (draws()) save(report::report_of(study, settings(), shows_ids_ ? data.ids : Labels()));
    return json_ ? validation::json_of(study) + "\n" : as_text(study);
  }

  void add_evaluation_options() {
    add("Options", task_options(task_, request_, true));
    add("Options",
        {{"-o,--output", "FILE", "Write the scores to this file (default: standard output)",
          set_text(path_)},
         {"--report", "HTML", "Also write a page of findings and charts", set_text(report_path_)},
         {"--figures", "FOLDER", "Also write each chart to this folder, as SVG",
          set_text(figure_folder_)}});
    add("With labels to predict",
        {{"--model", "MODEL", "Score this saved model, and train nothing", set_text(model_path_)},
         {"--order", "FILE[:COLUMN]",
          "Read each sample's time, and test each model only on later samples",
          set_text(request_.order)},
         {"--retrain", "", "Also train without each view, to see what it adds",
          set_true(options_.retrain)},
         {"--predictions", "CSV", "Also write every held-out answer", set_text(predictions_.path)},
         {"--verbatim", "",
          "Write text exactly in --predictions, with no ' before what a spreadsheet would run as a "
          "formula",
          set_true(predictions_.verbatim)},
         {"--show-ids", "", "In the report, name the samples that are most often wrong",
          set_true(shows_ids_)}});
    add_groups();
    add_batches("With --task cluster, read each sample's batch and remove its effect");
    for (const Option& option : flags_of(options::list(options_))) {
      option.flags == "--repeats" ? add("Options", {option}) : add_for(supervised, {option});
    }
    add_for(cluster,
            {{"-k,--clusters", "N",
              "Make this many clusters. By default there is one for each class, or the data decide",
              set_count(clusterer_.clusters, 2)}});
  }

  // --task may come last, so a training option is given to both models.
  void add_model_options() {
    std::vector<Option> of_embedder = flags_of(options::list(clusterer_.embedder));
    std::vector<Option> of_classifier_alone;
    for (Option option : flags_of(options::list(classifier_))) {
      const auto twin = std::ranges::find(of_embedder, option.flags, &Option::flags);
      if (twin == of_embedder.end()) {
        of_classifier_alone.push_back(option);
        continue;
      }
      option.set = [this, flag = option.flags, own = option.set,
                    other = twin->set](const std::string& text) {
        own(text);
        other(text);
        training_flag_ = flag;
        model_flags_ += fmt::format(" {} {}", flag, text);
      };
      add(model_heading, {option});
      of_embedder.erase(twin);
    }
    add_for(supervised, of_classifier_alone);
    add_for(cluster, of_embedder);
  }

  void add_for(Family task, const std::vector<Option>& list) {
    for (Option option : list) {
      const std::string flag = option.flags.substr(0, option.flags.find(','));
      option.set = [this, task, flag, set = option.set](const std::string& text) {
        set(text);
        flag_of_task_[task] = flag;
        if (flag != "--coverage" && flag != "--permutations") training_flag_ = flag;
        model_flags_ += fmt::format(" {} {}", flag, text);
      };
      add(task == supervised ? "With labels to predict" : "With --task cluster", {option});
    }
  }

  void check_call() {
    for (const auto& [flag, given] : {std::pair("--groups", !request_.groups.empty()),
                                      {"--order", !request_.order.empty()},
                                      {"--retrain", options_.retrain},
                                      {"--predictions", !predictions_.path.empty()},
                                      {"--show-ids", shows_ids_}}) {
      if (given) flag_of_task_[supervised] = flag;
    }
    if (!request_.batches.empty()) flag_of_task_[cluster] = "--batch";
    const Family other = task_ == Task::cluster ? supervised : cluster;
    if (!flag_of_task_[other].empty()) {
      refuse("{} is for --task {}; drop it, or choose that task", flag_of_task_[other],
             other == supervised ? "classify" : "cluster");
    }
    claim_output(path_, model_path_);
    for (const std::string& path : {report_path_, predictions_.path}) {
      if (!path.empty()) claim_output(path, model_path_);
    }
    std::error_code error;
    if (!figure_folder_.empty()) std::filesystem::create_directories(figure_folder_, error);
    if (error)
      refuse("cannot make the folder {}: {}; give another to --figures", figure_folder_,
             error.message());
  }

  [[nodiscard]] std::string settings() const {
    return !model_path_.empty()   ? "a saved model"
           : model_flags_.empty() ? "default options"
                                  : "with" + model_flags_;
  }

  void save(const report::Report& report) {
    if (report_file_) {
      report_file_->write(report.html);
      report_file_->commit();
      console_.say(fmt::format("Saved {}\n", report_path_));
    }
    if (figure_folder_.empty()) return;
    for (const auto& [stem, svg] : report.figures) {
      const std::filesystem::path path = std::filesystem::path(figure_folder_) / (stem + ".svg");
      claim_output(path, model_path_);
      OutputFile file(path);
      file.write(svg);
      file.commit();
    }
    console_.say(fmt::format("Saved {} figures in {}\n", report.figures.size(), figure_folder_));
  }

  Task task_ = Task::classify;
  std::array<std::string, 2> flag_of_task_;  // a given flag that only this task takes
  std::string model_flags_;                  // as given, for the report to quote
  std::string path_;
  std::string report_path_;
  std::optional<OutputFile> report_file_;
  std::string figure_folder_;
  Destination predictions_;
  std::optional<ResultWriter> predictions_file_;
  std::string model_path_;
  std::string training_flag_;  // a given flag that a saved model has no use for
  bool shows_ids_ = false;
  EvaluationOptions options_;
  ClassifierOptions classifier_;
  ClustererOptions clusterer_;
};

}  // namespace

std::unique_ptr<Command> evaluate_command() { return std::make_unique<Evaluate>(); }

}  // namespace manyview::cli
