#include "commands/embedding_command.hpp"

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"

namespace manyview::cli {

void EmbeddingCommand::add_model_options() {
  add_batches("Read each sample's batch, such as its site or run, and remove its effect");
  add("Options",
      {for_learning(
           {"--save", "MODEL", "Also store the model that is learnt", set_text(save_path_)}),
       {"--model", "MODEL", "Apply a stored model, and learn nothing", set_text(model_)}});
  for (const Option& option : flags_of(options::list(options_))) {
    add(model_heading, {for_learning(option)});
  }
}

Option EmbeddingCommand::for_learning(Option option) {
  // A seed changes nothing when a model is applied, and scripts pass one to every call.
  if (option.flags == "--seed") return option;
  option.set = [this, flags = option.flags, set = option.set](const std::string& text) {
    learning_flag_ = flags.substr(0, flags.find(','));
    set(text);
  };
  return option;
}

void EmbeddingCommand::check_call() {
  if (!model_.empty() && !learning_flag_.empty()) {
    refuse("{} is for learning a model, and --model applies a stored one; drop one of them",
           learning_flag_);
  }
  protect_inputs(destination_.path, model_);
  if (save_path_.empty()) return;
  protect_inputs(save_path_);
  save_file_.emplace(save_path_);
  if (same_destination(save_path_, destination_.path)) {
    refuse("the model and the results would both go to {}; give each its own path", save_path_);
  }
}

void EmbeddingCommand::for_each_part(
    const io::Dataset& data, const std::string& stage,
    const std::function<void(std::size_t, const Views&, const Run&, const SampleInfo&)>& use) {
  if (!data.batches.empty()) return use(0, data.views, console_.run(), {data.batches, data.ids});
  for_each_chunk(data, stage, [&](std::size_t first, const Views& views, const Run& run) {
    use(first, views, run, {});
  });
}

void EmbeddingCommand::save(const Model& model) {
  if (!save_file_) return;
  save_file_->write(to_bytes(model));
  save_file_->commit();
  console_.say(fmt::format("Saved {}\n", save_path_));
}

}  // namespace manyview::cli
