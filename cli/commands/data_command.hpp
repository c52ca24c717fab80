#pragma once

#include <functional>
#include <string>

#include "arguments/command.hpp"
#include "io/dataset.hpp"
#include "io/remedies.hpp"
#include "output/console.hpp"

namespace manyview::cli {

/// A command that reads views, with the options and steps that all such commands share.
class DataCommand : public Command {
 protected:
  using Command::Command;

  /// The positional VIEWS. Add any positional that comes before them first.
  void add_views();
  /// --labels and --label-column.
  void add_labels(const std::string& help);
  void add_groups(const std::string& purpose = "never train and test on the same group");
  void add_batches(const std::string& help);
  /// The options that settle a table's layout, then --threads, --json and --quiet. Add them last.
  void add_common_options();

  /// Reads `request_`, and says what was read.
  [[nodiscard]] io::Dataset read();

  /// Refuses to write to `path` if that would replace one of the data files, or `model`.
  void protect_inputs(const std::string& path, const std::string& model = {}) const;

  /// The same for one of several outputs, which also may not be an earlier one.
  void claim_output(const std::string& path, const std::string& model = {});

  /// Calls `use(first_row, views, run)` for consecutive chunks of rows, so that a model can be
  /// applied to more rows than fit in memory.
  void for_each_chunk(const io::Dataset& dataset, const std::string& stage,
                      const std::function<void(std::size_t, const Views&, const Run&)>& use);

  io::Request request_{.remedies = io::remedy_with_flags};
  Console console_;
  bool json_ = false;

 private:
  std::vector<std::string> outputs_;
};

}  // namespace manyview::cli
