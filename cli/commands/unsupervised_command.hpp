#pragma once

#include <optional>
#include <string>

#include "commands/data_command.hpp"
#include "manyview/explore.hpp"
#include "manyview/model_file.hpp"
#include "manyview/option_list.hpp"

namespace manyview::cli {

/// A command without outcomes, which either learns a model or applies a stored one.
class UnsupervisedCommand : public DataCommand {
 protected:
  using DataCommand::DataCommand;

  /// -k, which takes a number or 'auto'.
  void add_count(const std::string& what, std::optional<std::size_t>& count);
  void add_batches();
  /// --covariates, --event and --report.
  void add_exploration();
  /// --save, --model and the options of training.
  void add_model_options(const options::List& list);

  /// Refuses options that contradict each other, and paths that cannot be written.
  void check_call();

  /// The model of --model, whose views the tables are then read as.
  template <class Kind>
  [[nodiscard]] std::optional<Kind> stored() {
    std::optional<Kind> model;
    if (!model_.empty()) request_.model = model.emplace(load(to_path(model_))).views();
    return model;
  }

  /// A report needs all samples at once.
  [[nodiscard]] bool may_split() const { return !report_file_; }

  /// Calls `use` for chunks of rows, as `for_each_chunk` does. With batches there is one chunk,
  /// since a new batch is aligned by all of its rows.
  void for_each_part(const Cohort& data, const std::string& stage,
                     const std::function<void(const Cohort&, const Run&)>& use);

  /// Sets the model against any traits, and writes any report. Adds the tests to the object `json`.
  void explore(const Model& model, const Cohort& data, std::string& json,
               std::vector<int> clusters = {});

  /// Says what training found, and writes the model if --save asked for it.
  void conclude(const Model& model);

 private:
  std::string save_path_, report_path_;
  std::optional<OutputFile> save_file_, report_file_;
};

}  // namespace manyview::cli
