// CSV, TSV and their kin. The work of finding their layout is in io/text/.
#include "base/messages.hpp"
#include "io/formats/registry.hpp"

namespace manyview::io {
namespace {

class DelimitedFile : public DataFile {
 public:
  explicit DelimitedFile(const ReadContext& context) : context_(context) {}

  [[nodiscard]] std::vector<FileView> views(const Source& source,
                                            const OptionsOf& options_of) const override {
    if (!source.variable.empty()) {
      refuse("{} is a table, which is one view; drop ':{}'", source.path, source.variable);
    }
    std::vector<FileView> views(1);
    views[0].table.name = source.view_name();
    TableOptions options = options_of(source.view_name());
    expect_model_columns(options, source.view_name(), context_.model);
    CellGrid cells = read_grid(source.path, options, context_.run);
    views[0].where = cells.file;
    views[0].cells = std::move(cells);
    return views;
  }

  [[nodiscard]] FileLabels labels(const Source& source, TableOptions options) const override {
    expect_labels(options, source.variable);
    CellGrid cells = read_grid(source.path, options, context_.run);
    return {.where = cells.file, .cells = std::move(cells)};
  }

 private:
  const ReadContext& context_;
};

}  // namespace

std::unique_ptr<DataFile> open_delimited(const std::string& /*path*/, const ReadContext& context) {
  return std::make_unique<DelimitedFile>(context);
}

}  // namespace manyview::io
