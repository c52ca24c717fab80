#include "arguments/values.hpp"
#include "commands/embedding_command.hpp"
#include "io/formats/npy.hpp"
#include "io/text/cells.hpp"
#include "output/describe.hpp"

namespace manyview::cli {
namespace {

class Embed : public EmbeddingCommand {
 public:
  Embed()
      : EmbeddingCommand("embed", "Turn each sample's views into one short vector, without labels",
                         {"genes.csv lipids.csv --save model -o embedding.csv",
                          "new_genes.csv --model model -o embedding.npy"}) {
    add_views();
    add("Options",
        destination_.options(
            "Write the embedding to this CSV file, or its numbers alone to a .npy file"));
    add("Options", {{"--representation", "z|h|s",
                     "Write the embedding (z, the default), what the views share (h), or each "
                     "view's own code (s)",
                     [this](const std::string& text) {
                       letter_ = to_choice<char>(text, {{"z", 'z'}, {"h", 'h'}, {"s", 's'}});
                     }}});
    add_model_options();
    add_common_options();
  }

  void run() override {
    check_call();
    if (letter_ == 'h' && !model_.empty()) {
      refuse(
          "--representation h exists only for the training rows; drop --model, or choose z or s");
    }
    if (lower_case(destination_.path).ends_with(".npy")) {
      if (json_) refuse("--json does not fit a .npy file; drop it, or write to another path");
      npy_.emplace(destination_.path);
    } else {
      table_.emplace(destination_, json_);
    }

    std::optional<Embedder> embedder;
    if (!model_.empty()) request_.model = embedder.emplace(load_embedder(model_)).views();
    const io::Dataset data = read();
    Matrix shared;
    if (!embedder) {
      embedder = Embedder::train(data.views, options_, console_.run(),
                                 letter_ == 'h' ? &shared : nullptr, {data.batches, data.ids});
    }
    if (letter_ == 'h') {
      write(data, 0, shared);
    } else {
      for_each_part(
          data, "embedding",
          [&](std::size_t first, const Views& views, const Run& run, const SampleInfo& samples) {
            write(data, first,
                  letter_ == 'z' ? embedder->embed(views, run, samples)
                                 : embedder->specific(views, run, samples));
          });
    }
    console_.clear_bar();
    npy_ ? npy_->commit() : table_->commit(describe_views(*embedder, Style::json));
    if (model_.empty()) console_.say(describe_views(*embedder, Style::text));
    save(*embedder);
  }

 private:
  void write(const io::Dataset& data, std::size_t first, const Matrix& codes) {
    console_.clear_bar();
    if (first == 0) start(data.samples(), codes.cols());
    for (std::size_t row = 0; row < codes.rows(); ++row) {
      const std::span<const float> code = codes.row(row);
      if (npy_) {
        npy_->write({reinterpret_cast<const char*>(code.data()), code.size_bytes()});
        continue;
      }
      table_->text(data.id(first + row));
      for (const float value : code) table_->number(value);
    }
  }

  void start(std::size_t rows, std::size_t width) {
    if (npy_) return npy_->write(io::npy_header(rows, width));
    std::vector<std::string> columns = {"id"};
    for (std::size_t i = 1; i <= width; ++i) columns.push_back(fmt::format("{}{}", letter_, i));
    table_->start(columns);
  }

  char letter_ = 'z';
  std::optional<OutputFile> npy_;
  std::optional<ResultWriter> table_;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace manyview::cli
