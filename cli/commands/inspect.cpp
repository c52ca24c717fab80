#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include "base/messages.hpp"
#include "base/problem.hpp"
#include "base/spelling.hpp"
#include "commands/data_command.hpp"
#include "io/formats/bundle.hpp"
#include "output/describe.hpp"

namespace manyview::cli {
namespace {

// A safetensors file starts with the length of its JSON header, in 8 bytes.
bool is_model(const std::string& path) {
  std::error_code ignored;
  std::array<char, 9> start{};
  if (!std::filesystem::is_regular_file(path, ignored)) return false;  // a pipe reads only once
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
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
      const std::string text = describe(load_any(path), style());
      show(json_ ? text : fmt::format("{}: {}", path, text));
    }
    if (request_.views.empty()) return;
    request_.label_use = io::LabelUse::optional;
    try {
      show(describe(io::read_dataset(request_, console_.run()), style()));
    } catch (const Mismatch& mismatch) {
      if (!request_.labels.empty()) throw;
      warn(console_.run(), "{}", to_message(mismatch.problem(), io::remedy_with_flags));
      for (const std::string& view : request_.views) show(describe_alone(view));
    }
  }

 private:
  [[nodiscard]] Style style() const { return json_ ? Style::json : Style::text; }

  [[nodiscard]] std::string describe_alone(const std::string& view) const {
    const io::Source source = io::parse_source(view);
    io::Request alone = request_;
    alone.views = {view};
    std::erase_if(alone.tables, [&](const auto& entry) {
      return !entry.first.empty() && entry.first != source.view_name();
    });
    try {
      return describe(io::read_dataset(alone), style());
    } catch (const Mismatch&) {
      const Run quiet;
      const io::ReadContext context{{}, {quiet}};
      const auto file = io::reader_of(source.path)(source.path, context);
      const auto* bundle = dynamic_cast<const io::Bundle*>(file.get());
      if (bundle == nullptr) throw;
      return describe(source.path, bundle->arrays(), style());
    }
  }

  void show(const std::string& description) {
    console_.clear_bar();
    print(json_ ? description + "\n" : printable(description));
  }

  std::vector<std::string> models_;
};

}  // namespace

std::unique_ptr<Command> inspect_command() { return std::make_unique<Inspect>(); }

}  // namespace manyview::cli
