#include <algorithm>
#include <deque>
#include <filesystem>

#include "arguments/values.hpp"
#include "commands/unsupervised_command.hpp"
#include "manyview/imputer.hpp"

namespace manyview::cli {
namespace {

class Impute : public UnsupervisedCommand {
 public:
  Impute()
      : UnsupervisedCommand("impute",
                            "Fill in missing views and cells, and say how well they can be known",
                            {"genes.csv lipids.csv -o filled --quality quality.csv --save model",
                             "new_genes.csv --model model -o filled"}) {
    add_views();
    add("Options", {{"-o,--output", "FOLDER", "Write each view to this folder, as VIEW.csv",
                     set_text(output_), true},
                    {"--quality", "CSV",
                     "Also write each column's number of filled cells, and its held-out R²",
                     set_text(quality_path_)}});
    add_verbatim();
    add_model_options(options::list(options_));
    add_common_options();
  }

  void run() override {
    check_call();
    for (const std::string& input : request_.files()) {
      std::error_code ignored;
      if (std::filesystem::equivalent(std::filesystem::absolute(to_path(input)).parent_path(),
                                      to_path(output_), ignored))
        refuse(
            "the folder {} holds the input {}, where filled cells could pass for measured ones; "
            "write to another",
            output_, input);
    }
    std::optional imputer = stored<Imputer>();
    read(quality_path_.empty(), [&](const Cohort& data) {
      if (files_.empty()) open_files(imputer ? &*imputer : nullptr, data);
      if (!imputer) imputer = Imputer::train(data, options_, console_.run());
      for (auto file = files_.begin();
           const View& view : imputer->fill(data, run_of(0, data.size(), data.size()))) {
        const std::size_t chunk = 1 + 4'000'000 / view.values.cols();
        for (std::size_t first = 0; first < data.size(); first += chunk)
          file->write(to_result(view, first, std::min(chunk, data.size() - first)), &data);
        ++file;
      }
      if (quality_) quality_->write(imputer->quality(data));
    });
    if (quality_) quality_->commit();
    for (io::ResultWriter& file : files_) file.commit();
    conclude(*imputer);
    console_.say(fmt::format("Saved each view in {}\n", output_));
    if (json_) print(describe_training(*imputer, Style::json) + "\n");
  }

 private:
  void open_files(const Imputer* imputer, const Cohort& data) {
    make_folder(output_, "-o");
    if (!quality_path_.empty()) quality_.emplace(claim_output(quality_path_), false, verbatim_);
    const bool is_stored = imputer != nullptr;
    for (std::size_t v = 0; v < (is_stored ? imputer->views().size() : data.views().size()); ++v) {
      const std::string& view = is_stored ? imputer->views()[v].name : data.views()[v].name;
      if (view.find_first_of("/\\") != view.npos)
        refuse("the view '{}' cannot name a file; give it as NAME=PATH", view);
      files_.emplace_back(claim_output(path_text(to_path(output_) / to_path(view + ".csv"))), false,
                          verbatim_);
    }
  }

  std::deque<io::ResultWriter> files_;
  std::optional<io::ResultWriter> quality_;
  ImputerOptions options_;
  std::string quality_path_;
};

}  // namespace

std::unique_ptr<Command> impute_command() { return std::make_unique<Impute>(); }

}  // namespace manyview::cli
