#include "arguments/task.hpp"

#include <algorithm>
#include <array>

#include "arguments/values.hpp"
#include "options/list.hpp"

namespace manyview::cli {

std::vector<Option> task_options(Task& task, io::Request& request, bool may_cluster) {
  const auto set_task = [&task, may_cluster](const std::string& text) {
    task = may_cluster && text == "cluster" ? Task::cluster
                                            : to_choice<Task>(text, {{"classify", Task::classify},
                                                                     {"regress", Task::regress},
                                                                     {"survival", Task::survival}});
  };
  return {{"--task", "TASK",
           may_cluster ? "Choose the task: classify (the default), regress, survival or cluster"
                       : "Choose the task: classify (the default), regress or survival",
           set_task},
          {"--event", "FILE[:COLUMN]",
           "For survival, read whether each time ended in the event or was censored",
           set_text(request.event)},
          {"--event-value", "V",
           "Take this status to mean that the event happened. Words such as 1, yes and dead are "
           "known already",
           set_text(request.event_value)}};
}

void prepare_labels(Task task, io::Request& request) {
  using enum io::LabelUse;
  request.label_use =
      std::array{classes, measurements, times, optional}[static_cast<std::size_t>(task)];
  if (task == Task::survival && request.event.empty()) {
    refuse(
        "--task survival needs each sample's status beside its time; name it with --event "
        "FILE[:COLUMN]");
  }
  if (task != Task::survival && !(request.event + request.event_value).empty()) {
    refuse("--event and --event-value are for --task survival; drop them, or choose that task");
  }
}

OutcomeOptions outcome_options(const ClassifierOptions& given) {
  ClassifierOptions chosen = given, untouched;
  OutcomeOptions outcome;
  const options::List wanted = options::list(outcome), defaults = options::list(untouched);
  for (std::size_t at = 0; const options::Option& option : options::list(chosen)) {
    if (option.get() == defaults[at++].get()) continue;
    const auto twin = std::ranges::find(wanted, option.name, &options::Option::name);
    if (twin == wanted.end()) {
      std::string flag =
          option.type == options::Option::Type::by_name ? defaults[at - 2].name : option.name;
      std::ranges::replace(flag, '_', '-');
      refuse("--{} is for --task classify; drop it", flag);
    }
    twin->set(option.get());
  }
  return outcome;
}

}  // namespace manyview::cli
