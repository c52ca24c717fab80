#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "commands/data_command.hpp"
#include "manyview/model_file.hpp"
#include "manyview/path.hpp"

namespace manyview::cli {
namespace {

// A safetensors file starts with the length of its JSON header, in 8 bytes.
bool is_model(const std::string& path) {
  std::error_code ignored;
  std::array<char, 9> start{};
  if (!std::filesystem::is_regular_file(to_path(path), ignored))
    return false;  // a pipe reads only once
  std::ifstream(to_path(path), std::ios::binary).read(start.data(), start.size());
  return path.ends_with(".safetensors") || (start[7] == 0 && start[8] == '{');
}

class Inspect : public DataCommand {
 public:
  Inspect()
      : DataCommand(
            "inspect", "Describe data or model files, without training",
            {"genes.csv lipids.csv --labels labels.csv", "handwritten.mat", "model --json"}) {
    add("", {{"FILES", "PATH...",
              "Describe these models, or these views as the other commands would read them",
              [this](const std::string& text) {
                (is_model(text) ? models_ : request_.views).push_back(text);
              },
              true, true}});
    add_labels("Also describe these labels");
    add_common_options();
  }

  void run() override {
    for (const std::string& path : models_) {
      const std::string text = describe(load(to_path(path)), style());
      show(json_ ? text : fmt::format("{}: {}", path, text));
    }
    if (request_.views.empty()) return;
    request_.finds_labels = true;
    for (const std::string& text : io::describe(request_, style(), console_.run())) show(text);
  }

 private:
  [[nodiscard]] Style style() const { return json_ ? Style::json : Style::text; }

  void show(const std::string& description) {
    console_.clear_bar();
    print(json_ ? description + "\n" : printable(description));
  }

  std::vector<std::string> models_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace manyview::cli
