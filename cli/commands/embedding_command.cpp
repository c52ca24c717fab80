#include "commands/embedding_command.hpp"

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"

namespace manyview::cli {

void EmbeddingCommand::add_model_options() {
  add_batches("Read each sample's batch, such as its site or run, and remove its effect");
  add("Options",
      {{.flags = "--save",
        .value = "MODEL",
        .help = "Also store the model that is learnt",
        .set = set_text(save_path_),
        .for_training = true},
       {"--model", "MODEL", "Apply a stored model, and learn nothing", set_text(model_)}});
  for (Option option : flags_of(options::list(options_))) {
    // A seed changes nothing when a model is applied, and scripts pass one to every call.
    option.for_training = option.flags != "--seed";
    add(model_heading, {option});
  }
}

void EmbeddingCommand::check_call() {
  require_no_training("learning a model, and --model applies a stored one");
  io::require_extension(save_path_, ".safetensors");
  if (!save_path_.empty()) save_file_.emplace(claim_output(save_path_));
}

void EmbeddingCommand::for_each_part(const Cohort& data, const std::string& stage,
                                     const std::function<void(const Cohort&, const Run&)>& use) {
  data.info().batches.empty() ? for_each_chunk(data, stage, use) : use(data, console_.run());
}

void EmbeddingCommand::save(const Model& model) {
  if (!save_file_) return;
  finish(*save_file_, to_bytes(model));
  console_.say(fmt::format("Saved {}\n", save_path_));
}

}  // namespace manyview::cli
