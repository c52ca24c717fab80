#include "manyview/factors.hpp"

#include "arguments/values.hpp"
#include "commands/unsupervised_command.hpp"

namespace manyview::cli {
namespace {

class FindFactors : public UnsupervisedCommand {
 public:
  FindFactors()
      : UnsupervisedCommand(
            "factors", "Find what varies across the samples, and in which views",
            {"genes.csv lipids.csv -o factors.csv --loadings loadings.csv --save model",
             "genes.csv lipids.csv --covariates clinic.csv --report factors.html",
             "new_genes.csv --model model"}) {
    add_views();
    add_count("factors", options_.factors);
    add_output("Write each sample's factors to this file");
    add("Options",
        {{"--loadings", "CSV", "Also write each column's loadings", set_text(loadings_path_)}});
    add_labels("Test the factors against these labels, or with --event against these times");
    add_exploration();
    add_batches();
    add_model_options({options::list(options_).front()});
    add_common_options();
  }

  void run() override {
    check_call();
    io::ResultWriter out = table_writer();
    std::optional<io::ResultWriter> loadings;
    if (!loadings_path_.empty()) loadings.emplace(claim_output(loadings_path_), false, verbatim_);
    std::optional factors = stored<Factors>();
    std::optional<Cohort> last;
    read(may_split(), [&](const Cohort& data) {
      last = data;
      if (!factors) factors = Factors::train(data, options_, console_.run());
      const Matrix scores = factors->project(
          data, model_.empty() ? Run{console_.threads} : run_of(0, data.size(), data.size()));
      console_.clear_bar();
      out.write(to_result(scores, "f"), &data);
    });
    if (loadings) {
      loadings->write(factors->loadings());
      loadings->commit();
    }
    std::string json = describe_training(*factors, Style::json);
    conclude(*factors);
    explore(*factors, *last, json);
    out.commit(json);
  }

 private:
  FactorOptions options_;
  std::string loadings_path_;
};

}  // namespace

std::unique_ptr<Command> factors_command() { return std::make_unique<FindFactors>(); }

}  // namespace manyview::cli
