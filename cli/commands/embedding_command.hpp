#pragma once

#include <optional>
#include <string>

#include "commands/data_command.hpp"
#include "manyview/clusterer.hpp"
#include "manyview/model_file.hpp"

namespace manyview::cli {

/// What `embed` and `cluster` share: each either learns a model or applies a stored one.
class EmbeddingCommand : public DataCommand {
 protected:
  using DataCommand::DataCommand;

  /// --batch, --save, --model and the embedder's options.
  void add_model_options();

  /// Refuses options that contradict each other, and paths that cannot be written.
  void check_call();

  /// Calls `use` for chunks of rows, as `for_each_chunk` does. With batches there is one chunk,
  /// since a new batch is aligned by all of its rows.
  void for_each_part(const Cohort& data, const std::string& stage,
                     const std::function<void(const Cohort&, const Run&)>& use);

  /// Writes the model if --save asked for it.
  void save(const Model& model);

  EmbedderOptions options_;

 private:
  std::string save_path_;
  std::optional<OutputFile> save_file_;
};

}  // namespace manyview::cli
