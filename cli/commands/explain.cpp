#include "manyview/explain.hpp"

#include "api/metadata.hpp"
#include "arguments/model_options.hpp"
#include "arguments/values.hpp"
#include "commands/data_command.hpp"
#include "output/result_writer.hpp"

namespace manyview::cli {
namespace {

// A line without a column is a whole view, and one without a class is over all classes.
void write(ResultWriter& out, const Drivers& drivers) {
  const auto write_line = [&](const ColumnContribution& line) {
    out.text(drivers.label);
    out.text(line.view);
    out.text(line.column);
    out.number(static_cast<float>(line.contribution));
    line.z_score ? out.number(static_cast<float>(*line.z_score)) : out.text("");
    line.stability ? out.number(static_cast<float>(*line.stability)) : out.text("");
  };
  for (const auto& [view, contribution] : drivers.views) write_line({view, "", contribution});
  for (const ColumnContribution& column : drivers.columns) write_line(column);
}

class Explain : public DataCommand {
 public:
  Explain()
      : DataCommand("explain", "List the views and columns behind a model's answers",
                    {"model genes.csv lipids.csv --labels stage.csv -o markers.csv",
                     "model genes.csv lipids.csv --sample patient17"}) {
    add("", {{"MODEL", "PATH", "Explain this model, which 'train' or 'cluster' saved",
              set_text(model_), true}});
    add_views();
    add("Options",
        destination_.options("Write each view's and column's contribution to this file"));
    add_labels(
        "Explain these classes. By default they are those stored with the views, or else the "
        "predicted ones");
    add_batches("Read each sample's batch, if the clusters were made with --batch");
    add("Options", flags_of(options::list(options_)));
    add("Options", {{"--sample", "ID", "Explain this sample alone", set_text(sample_)}});
    add_common_options();
  }

  void run() override {
    protect_inputs(destination_.path, model_);
    if (json_) {
      OutputFile out(destination_.path);
      out.write(to_json(explanation()) + "\n");
      out.commit();
      return;
    }
    ResultWriter out(destination_, false);
    const auto [overall, classes] = explanation();
    out.start({"class", "view", "column", "contribution", "z_score", "stability"});
    if (sample_.empty()) write(out, overall);
    for (const Drivers& drivers : classes) write(out, drivers);
    out.commit();
  }

 private:
  [[nodiscard]] Explanation explanation() {
    const AnyModel model = load_any(model_);
    Explanation found = std::visit([this](const auto& kind) { return explanation(kind); }, model);
    console_.clear_bar();
    return found;
  }

  [[nodiscard]] Explanation explanation(const Classifier& classifier) {
    if (!request_.batches.empty())
      refuse("--batch is for a clusterer, and {} is none; drop it", model_);
    request_.label_use = io::LabelUse::optional;
    const io::Dataset data = read_for(classifier.views());
    return explain(classifier, data.views, data.labels, options_, console_.run());
  }

  [[nodiscard]] Explanation explanation(const OutcomeModel& model) {
    if (!request_.labels.empty() || !request_.batches.empty()) {
      refuse("{} is explained by its own predictions; drop --labels and --batch", model_);
    }
    return explain(model, read_for(model.views()).views, options_, console_.run());
  }

  [[nodiscard]] Explanation explanation(const Clusterer& clusterer) {
    if (!request_.labels.empty()) {
      refuse("{} is a clusterer, whose own clusters are explained; drop --labels", model_);
    }
    const io::Dataset data = read_for(clusterer.embedder().views());
    return explain(clusterer, data.views, options_, console_.run(), {data.batches, data.ids});
  }

  [[nodiscard]] Explanation explanation(const Embedder& /*embedder*/) const {
    refuse(
        "the model {} is an embedder, which has no classes or clusters to explain; 'inspect' gives "
        "each view's shared and own variance",
        model_);
  }

  [[nodiscard]] io::Dataset read_for(const std::vector<ViewSchema>& views) {
    request_.model = views;
    io::Dataset data = read();
    if (!sample_.empty()) options_.row = sample_row(data);
    return data;
  }

  [[nodiscard]] std::size_t sample_row(const io::Dataset& data) const {
    for (std::size_t row = 0; row < data.samples(); ++row) {
      if (data.id(row) == sample_) return row;
    }
    refuse("--sample {}: no sample has that ID; give one such as '{}'", sample_, data.id(0));
  }

  std::string model_;
  std::string sample_;
  Destination destination_;
  ExplainOptions options_;
};

}  // namespace

std::unique_ptr<Command> explain_command() { return std::make_unique<Explain>(); }

}  // namespace manyview::cli
