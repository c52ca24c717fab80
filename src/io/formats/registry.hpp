#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/messages.hpp"
#include "io/source.hpp"
#include "io/text/cell_grid.hpp"
#include "manyview/table.hpp"

namespace manyview::io {

/// One view of a file.
struct FileView {
  std::string where{};  ///< "path" or "path:variable", for messages.
  Table table{};
  /// For a format that does not say where its IDs are. The cells fill `table`, which has only its
  /// name until then, once the other files have shown which way they lie.
  std::optional<CellGrid> cells{};
};

/// One column of labels or groups in a file.
struct FileLabels {
  std::string where{};
  Labels labels{};
  std::vector<std::string> ids{};   ///< One for each label, or none.
  std::optional<CellGrid> cells{};  ///< As in `FileView`.
  /// The column that they are, where the source's variable says more than that.
  std::optional<std::string> column{};
};

/// An open file of any format.
class DataFile {
 public:
  /// How to read the view of this name.
  using OptionsOf = std::function<TableOptions(const std::string& view)>;

  virtual ~DataFile() = default;

  /// All views, or those that the source's variable picks. `Source::view_name` names them.
  [[nodiscard]] virtual std::vector<FileView> views(const Source& source,
                                                    const OptionsOf& options_of) const = 0;

  /// The column that the source's variable picks, or the only candidate.
  [[nodiscard]] virtual FileLabels labels(const Source& source, TableOptions options) const = 0;

  /// How many variables could be the labels of the file's own views, when none are named.
  [[nodiscard]] virtual std::size_t label_candidates() const { return 0; }
};

/// What every reader is given. It outlives the files.
struct ReadContext {
  std::span<const ViewSchema> model;  ///< Empty in training.
  const Run& run;
};

using OpenFile = std::unique_ptr<DataFile>(const std::string& path, const ReadContext& context);

OpenFile open_delimited;

/// The reader for a path's extension. Refuses a kind of file that has none, by its name or bytes.
[[nodiscard]] OpenFile* reader_of(const std::string& path);

}  // namespace manyview::io
