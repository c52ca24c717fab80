#pragma once

#include <functional>
#include <set>
#include <string>

#include "arguments/command.hpp"
#include "commands/console.hpp"
#include "manyview/read.hpp"
#include "manyview/write.hpp"

namespace manyview::cli {

/// Writes all of `bytes`, and puts the file in place.
void finish(OutputFile& file, std::string_view bytes);

/// A command that reads views, with the options and steps that all such commands share.
class DataCommand : public Command {
 protected:
  using Command::Command;

  /// The positional VIEWS. Add any positional that comes before them first.
  void add_views();
  /// --labels and --label-column.
  void add_labels(const std::string& help);
  /// --task, --event and --event-value. `more_tasks` are those without an outcome.
  void add_task(const Labels& more_tasks = {});
  void add_event();
  void add_groups(const std::string& purpose = "never train and test on the same group",
                  const std::string& heading = "Options");
  void add_adjust(const std::string& heading = "Options");
  void add_batches(const std::string& help, const std::string& heading = "Options");
  /// -o and --verbatim, for a table of results.
  void add_output(const std::string& help);
  void add_verbatim();
  /// The options that settle a table's layout, then --threads, --json and --quiet. Add them last.
  void add_common_options();

  /// Refuses a flag that is for another task, and a task that lacks its --event.
  void require_flags_of(const Task& task) const;
  /// Refuses a flag that is for training, beside a saved model.
  void require_no_training(std::string_view why) const;

  /// The flags of training that were given, for the head of a report.
  [[nodiscard]] std::string settings() const;
  static void make_folder(const std::string& path, std::string_view flag);

  /// Reads `request_`, and says what was read.
  [[nodiscard]] Cohort read();
  /// The same, but if it `may_split`, a saved model's data come in parts that fit in memory.
  void read(bool may_split, const std::function<void(const Cohort&)>& use);
  /// The console's, but a part does not repeat what an earlier one said, and names its rows.
  [[nodiscard]] Run run_of(std::size_t first, std::size_t rows, std::size_t of);

  /// Refuses to write to `path` if that would replace a data file, `model_` or an earlier output.
  /// Returns `path`.
  const std::string& claim_output(const std::string& path);
  /// The writer of -o.
  [[nodiscard]] io::ResultWriter table_writer() {
    return {claim_output(output_), json_, verbatim_};
  }

  /// Calls `use(views, run)` for consecutive chunks of rows, so that a model can be
  /// applied to more rows than fit in memory.
  void for_each_chunk(const Cohort& cohort, const std::string& stage,
                      const std::function<void(const Views&, const Run&)>& use);

  io::Request request_;
  Console console_;
  std::string model_;   ///< The path of a saved model, if one is read.
  std::string output_;  ///< Standard output when empty.
  bool json_ = false;
  bool verbatim_ = false;

 private:
  std::vector<std::string> outputs_;
  std::set<std::string> kinds_said_;
  std::size_t rows_done_ = 0;
  bool is_split_ = false;
};

}  // namespace manyview::cli
