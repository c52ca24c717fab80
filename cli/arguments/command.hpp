#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace manyview::cli {

struct Option {
  std::string flags{};  ///< "-o,--output", or a positional argument's name.
  std::string value{};  ///< What the help calls its value. Empty for a switch.
  std::string help{};
  /// Called with each value given. It refuses a bad one by saying what it takes.
  std::function<void(const std::string&)> set{};
  bool required = false;
  bool repeats = false;
  bool is_list = false;       ///< `set` gets each of its values, which commas separate.
  bool for_training = false;  ///< Of no use beside a saved model.
  std::string usual{};        ///< The value that changes nothing, if there is one.
};

/// An option as the user gave it.
struct Given {
  const std::string& heading;
  const Option& option;
  std::string value;

  [[nodiscard]] std::string flag() const { return option.flags.substr(0, option.flags.find(',')); }
};

/// One verb of the program. Its constructor lists options that write to its members.
class Command {
 public:
  Command(std::string verb, std::string purpose, std::vector<std::string> sample_calls)
      : name(std::move(verb)), summary(std::move(purpose)), examples(std::move(sample_calls)) {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void run() = 0;

  /// Lists options under a heading of the help.
  void add(const std::string& heading, const std::vector<Option>& list) {
    for (const Option& option : list) options.emplace_back(heading, option);
  }

  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::vector<std::pair<std::string, Option>> options;
  std::vector<Given> given;
};

[[nodiscard]] std::unique_ptr<Command> train_command();
[[nodiscard]] std::unique_ptr<Command> predict_command();
[[nodiscard]] std::unique_ptr<Command> embed_command();
[[nodiscard]] std::unique_ptr<Command> cluster_command();
[[nodiscard]] std::unique_ptr<Command> factors_command();
[[nodiscard]] std::unique_ptr<Command> impute_command();
[[nodiscard]] std::unique_ptr<Command> evaluate_command();
[[nodiscard]] std::unique_ptr<Command> explain_command();
[[nodiscard]] std::unique_ptr<Command> audit_command();
[[nodiscard]] std::unique_ptr<Command> inspect_command();

/// Sets the options of the command that was called, and returns it.
/// Returns null when it has answered --help or --version itself.
[[nodiscard]] Command* parse(int argc, char** argv,
                             std::span<const std::unique_ptr<Command>> commands);

}  // namespace manyview::cli
