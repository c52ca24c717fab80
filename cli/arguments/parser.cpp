#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <sstream>

#include "arguments/command.hpp"
#include "arguments/values.hpp"
#include "commands/console.hpp"

namespace manyview::cli {
namespace {

constexpr std::size_t help_indent = 32;

bool is_long_flag(std::string_view word) {
  return word.size() > 2 && word.starts_with("--") && word[2] >= 'a' && word[2] <= 'z';
}

[[noreturn]] void refuse_empty(std::string_view flag) {
  refuse("{}: the value is empty; give one, and check for a shell variable that is not set", flag);
}

// CLI11 would take the next word, often an input, for the value of "--output=".
void require_values(std::span<char*> words) {
  for (const std::string_view word : words) {
    if (word == "--") return;
    if (is_long_flag(word) && word.find('=') == word.size() - 1) {
      refuse_empty(word.substr(0, word.size() - 1));
    }
  }
}

// Each sentence gets its full stop, and lines break where the help is 100 columns wide.
std::string as_paragraph(std::string text) {
  constexpr std::size_t room = 100 - help_indent;
  text += '.';
  for (std::size_t start = 0; text.size() - start > room;) {
    start = text.rfind(' ', start + room);
    text[start++] = '\n';
  }
  return text;
}

void declare(CLI::App& app, const std::string& heading, const Option& option,
             std::vector<Given>& given) {
  const auto set = [&](const std::string& value) {
    option.set(value);
    given.push_back({heading, option, value});
  };
  if (option.value.empty()) {
    app.add_flag_callback(
           option.flags, [set] { set(""); }, as_paragraph(option.help))
        ->group(heading);
    return;
  }
  const auto set_each = [&, set](const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      const std::string flag = option.flags.substr(option.flags.find(',') + 1);
      if (value.empty()) refuse_empty(flag);
      if (flag.starts_with('-') && is_long_flag(value)) {
        refuse("{} has no value before {}; give one", flag, value);
      }
      try {
        set(value);
      } catch (const InputError& error) {
        refuse("{} {}: {}", flag, value, error.what());
      }
    }
    return true;
  };
  CLI::Option* declared = app.add_option(option.flags, set_each, as_paragraph(option.help));
  declared->option_text(option.value)->required(option.required);
  const bool positional = !option.flags.starts_with('-');
  if (!positional) declared->group(heading);
  if (option.is_list) declared->delimiter(',');
  if (option.repeats || option.is_list) declared->take_all();
  if (option.repeats && positional) declared->expected(1, -1)->allow_extra_args();
}

void declare(CLI::App& app, Command& command) {
  CLI::App* verb =
      app.add_subcommand(command.name, as_paragraph(command.summary))->group("Commands");
  std::string examples = "Examples:";
  for (const std::string& example : command.examples) {
    examples += fmt::format("\n  manyview {} {}", command.name, example);
  }
  verb->footer(examples);
  for (const auto& [heading, option] : command.options)
    declare(*verb, heading, option, command.given);
}

}  // namespace

Command* parse(int argc, char** argv, std::span<const std::unique_ptr<Command>> commands) {
  CLI::App app("Classify, embed and cluster samples that several tables describe.", "manyview");
  app.set_version_flag("--version", fmt::format("manyview {} ({})", version(), simd_target()),
                       "Print the version and the instruction set in use.");
  app.set_help_flag("-h,--help", "Print this help.");
  app.footer(
      "A view is one table about the samples, such as one assay.\n'manyview COMMAND --help' gives "
      "a command's options and examples.");
  app.get_formatter()->column_width(help_indent);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  std::vector<std::string> names;
  for (const auto& command : commands) {
    declare(app, *command);
    names.push_back(command->name);
  }
  const auto called = [&]() -> Command* {
    for (const auto& command : commands) {
      if (app.got_subcommand(command->name)) return command.get();
    }
    return nullptr;
  };

  require_values({argv, argv + argc});
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream answer;
    app.exit(request, answer);
    print(answer.str());
    return nullptr;
  } catch (const CLI::ParseError& error) {
    if (called() != nullptr) refuse("{}; see 'manyview {} --help'", error.what(), called()->name);
    refuse("'{}' is not one of the commands '{}'", argv[1], fmt::join(names, "', '"));
  }
  if (called() == nullptr) refuse("name a command\n\n{}", app.help());
  return called();
}

}  // namespace manyview::cli
