#include <cctype>

#include "arguments/values.hpp"
#include "commands/unsupervised_command.hpp"

namespace manyview::cli {
namespace {

class Embed : public UnsupervisedCommand {
 public:
  Embed()
      : UnsupervisedCommand("embed",
                            "Turn each sample's views into one short vector, without labels",
                            {"genes.csv lipids.csv --save model -o embedding.csv",
                             "new_genes.csv --model model -o embedding.npy"}) {
    add_views();
    add_output("Write the embedding to this CSV file, or its numbers alone to a .npy file");
    add("Options", {{"--representation", "z|h|s",
                     "Write the embedding (z, the default), what the views share (h), or each "
                     "view's own code (s)",
                     set_choice(letter_, {"z", "h", "s"})}});
    add_batches();
    add_model_options(options::list(options_));
    add_common_options();
  }

  void run() override {
    check_call();
    if (letter_ == "h" && !model_.empty()) {
      refuse(
          "--representation h exists only for the training rows; drop --model, or choose z or s");
    }
    std::string suffix = path_text(to_path(claim_output(output_)).extension());
    for (char& c : suffix) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    if (suffix == ".npy") {
      if (json_) refuse("--json does not fit a .npy file; drop it, or write to another path");
      npy_.emplace(output_);
    } else {
      table_.emplace(output_, json_, verbatim_);
    }
    std::optional embedder = stored<Embedder>();
    // A .npy file starts with its number of rows.
    read(!npy_, [&](const Cohort& data) {
      Matrix shared;
      if (!embedder)
        embedder =
            Embedder::train(data, options_, console_.run(), letter_ == "h" ? &shared : nullptr);
      if (letter_ == "h") {
        write(data, shared);
      } else {
        for_each_part(data, "embedding", [&](const Cohort& part, const Run& run) {
          write(data, letter_ == "z" ? embedder->embed(part, run) : embedder->specific(part, run));
        });
      }
    });
    console_.clear_bar();
    npy_ ? npy_->commit() : table_->commit(describe_training(*embedder, Style::json));
    conclude(*embedder);
  }

 private:
  void write(const Cohort& data, const Matrix& codes) {
    console_.clear_bar();
    if (table_) return table_->write(to_result(codes, letter_), &data);
    if (!std::exchange(started_, true)) npy_->write(io::npy_header(data.size(), codes.cols()));
    for (std::size_t row = 0; row < codes.rows(); ++row) {
      const std::span<const float> code = codes.row(row);
      npy_->write({reinterpret_cast<const char*>(code.data()), code.size_bytes()});
    }
  }

  EmbedderOptions options_;
  std::string letter_ = "z";
  bool started_ = false;
  std::optional<OutputFile> npy_;
  std::optional<io::ResultWriter> table_;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace manyview::cli
