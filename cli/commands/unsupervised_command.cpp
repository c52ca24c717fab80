#include "commands/unsupervised_command.hpp"

#include "arguments/model_options.hpp"
#include "arguments/values.hpp"

namespace manyview::cli {

void UnsupervisedCommand::add_count(const std::string& what, std::optional<std::size_t>& count) {
  add("Options",
      {{.flags = "-k,--" + what,
        .value = "N|auto",
        .help = fmt::format("Find this many {}, or let the data decide with 'auto'", what),
        .set =
            [&count](const std::string& text) {
              if (text != "auto") count = to_count(text);
            },
        .for_training = true}});
}

void UnsupervisedCommand::add_batches() {
  DataCommand::add_batches(
      "Read each sample's batch, such as its site or run, and remove its effect");
}

void UnsupervisedCommand::add_exploration() {
  add("Options",
      {{"--covariates", "FILE[:COLUMNS]",
        "Test the result against these traits, which are never learnt from",
        set_text(request_.covariates)},
       {"--report", "HTML", "Also write a page of findings and charts", set_text(report_path_)}});
  add_event();
}

void UnsupervisedCommand::add_model_options(const options::List& list) {
  add("Options",
      {{.flags = "--save",
        .value = "MODEL",
        .help = "Also store the model that is learnt",
        .set = set_text(save_path_),
        .for_training = true},
       {"--model", "MODEL", "Apply a stored model, and learn nothing", set_text(model_)}});
  for (Option option : flags_of(list)) {
    // A seed changes nothing when a model is applied, and scripts pass one to every call.
    option.for_training = option.flags != "--seed";
    add(model_heading, {option});
  }
}

void UnsupervisedCommand::check_call() {
  require_no_training("learning a model, and --model applies a stored one");
  io::require_extension(save_path_, ".safetensors");
  if (!save_path_.empty()) save_file_.emplace(claim_output(save_path_));
  io::require_extension(report_path_, ".html");
  if (!report_path_.empty()) report_file_.emplace(claim_output(report_path_));
  if (request_.event.empty()) return;
  if (request_.labels.empty())
    refuse("--event needs each sample's time; name it with --labels FILE[:COLUMN]");
  request_.task = "survival";
}

void UnsupervisedCommand::for_each_part(const Cohort& data, const std::string& stage,
                                        const std::function<void(const Cohort&, const Run&)>& use) {
  data.info().batches.empty() ? for_each_chunk(data, stage, use) : use(data, console_.run());
}

void UnsupervisedCommand::explore(const Model& model, const Cohort& data, std::string& json,
                                  std::vector<int> clusters) {
  // Labels alone score a clustering, as they are.
  const bool has_traits = !request_.covariates.empty() || !request_.event.empty() ||
                          (clusters.empty() && !request_.labels.empty());
  if (!has_traits && !report_file_) return;
  Exploration found = manyview::explore(
      model, data, {report_file_.has_value(), std::move(clusters)}, console_.run());
  console_.clear_bar();
  json.back() = ',';
  json += to_json(found).substr(1);
  console_.say("\n" + to_text(found.report));
  if (!report_file_) return;
  found.report.settings = settings();
  finish(*report_file_, to_html(found.report));
  console_.say(fmt::format("Saved {}\n", report_path_));
}

void UnsupervisedCommand::conclude(const Model& model) {
  console_.clear_bar();
  if (model_.empty()) console_.say(describe_training(model));
  if (!save_file_) return;
  finish(*save_file_, to_bytes(model));
  console_.say(fmt::format("Saved {}\n", save_path_));
}

}  // namespace manyview::cli
