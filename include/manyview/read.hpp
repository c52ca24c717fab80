#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "manyview/diagnostic.hpp"
#include "manyview/model.hpp"

// The file readers, in the library manyview::io.
namespace manyview::io {

using Names = std::set<std::string, std::less<>>;

/// The columns of a long table, which has one row for each sample and feature.
struct LongColumns {
  std::string sample{};
  std::string feature{};
  std::string value{};
};

/// How to read one table. What is left empty is worked out from the file.
struct TableOptions {
  std::optional<char> separator{};
  std::optional<char> decimal{};
  std::optional<std::size_t> skip_rows{};
  std::optional<bool> header{};
  std::optional<std::string> id_column{};  ///< A name, a position from 1, or "none".
  std::optional<bool> transpose{};
  Names text_columns{};  ///< Kept as they are spelled, even where they hold numbers.
  bool all_text = false;
  Names model_columns{};  ///< The features of the model that the table is for, if any.
  Names kept_markers{};   ///< Spellings of a missing value, such as NA, that are its levels too.
  Names keep_columns{};   ///< Names or globs. Empty keeps all.
  Names drop_columns{};
  Names missing{};  ///< More spellings of a missing value.
  std::optional<std::string> id_pattern{};
  std::optional<LongColumns> long_columns{};
  /// Set for a table of labels or their kin: the column or row to read, or "" for its only one.
  std::optional<std::string> label{};
  std::string view{};  ///< What the user's options call this table.
};

/// One option that a user may give, for every table or for one view.
struct ReadOption {
  enum class Kind {
    text,  ///< One value.
    list,  ///< Several values.
    flag,  ///< No value: it is given for a view, or it is not.
  };

  const char* name;   ///< Python's keyword. The command line's flag has '-' for '_'.
  const char* value;  ///< What the help calls its value.
  const char* help;
  Kind kind;
  void (*store)(TableOptions& options, std::span<const std::string> values);

  /// Refuses values that it does not take. The front end adds the option's name in its own terms.
  void set(TableOptions& options, std::span<const std::string> values) const;

  /// The same for one text, which may be a list.
  void parse(TableOptions& options, std::string_view text) const;
};

/// Commas separate the values, and "\," is a comma.
[[nodiscard]] Labels split_list(std::string_view text);

/// The command line's flags and the keywords of `manyview.read` both follow from this list.
[[nodiscard]] std::span<const ReadOption> read_options();

/// Files that describe the same samples, and how to read them.
struct Request {
  std::vector<std::string> views{};  ///< Each is `[name=]path[:variable]`.
  std::string labels{};              ///< `path[:variable]`, or empty.
  std::string label_column{};
  std::string groups{};      ///< `path[:variable]`, or empty.
  std::string batches{};     ///< The same.
  std::string order{};       ///< The same.
  std::string event{};       ///< The same: each sample's status.
  std::string adjust{};      ///< `path[:variable,...]`: the covariates, by default all its columns.
  std::string covariates{};  ///< The same, for traits that no view may then give as features.
  std::string event_value{};  ///< As in `SampleInfo`.
  std::string task{};         ///< The same. With one, there must be labels.
  /// Without a task: whether to take the labels stored with the views, if just one vector fits.
  bool finds_labels = false;
  /// By the name of a view, or "labels", "event", "groups", "batch" or "order". The entry "" serves
  /// every table.
  std::map<std::string, TableOptions> tables{};
  /// The views of the model that the data are for; empty in training.
  std::vector<ViewSchema> model{};
  /// Whether a view that shares no sample with the others is only warned of, even without a model.
  bool views_may_be_apart = false;

  /// The paths of all its files. "-" is standard input.
  [[nodiscard]] std::vector<std::string> files() const;
};

/// Joins the tables by ID. The samples come in order of first appearance.
[[nodiscard]] Cohort read_cohort(const Request& request, const Run& run = {});

using UsePart = std::function<void(const Cohort& part, bool is_whole)>;

/// The same for a model's new data, a part at a time while text tables list the same samples in one
/// order. All else comes as one part. Standard input ends a part whenever it has to wait.
void read_in_parts(const Request& request, const Run& run, const UsePart& use);

/// What the files hold: their cohort, or each file alone, with a warning, if they make none.
[[nodiscard]] std::vector<std::string> describe(const Request& request, Style style,
                                                const Run& run = {});

/// `Remedies` that name the options for reading, as the command line's flags or as the keywords of
/// Python's `manyview.read`.
[[nodiscard]] std::string remedy_with_flags(const Diagnostic& diagnostic);
[[nodiscard]] std::string remedy_with_keywords(const Diagnostic& diagnostic);

}  // namespace manyview::io
