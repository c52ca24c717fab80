#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "manyview/read.hpp"
#include "platform/system.hpp"

namespace manyview::io {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=.,:/").find(static_cast<char>(c)) != std::string_view::npos;
  };
  return std::ranges::all_of(text, is_plain) ? text : platform::shell_quoted(text);
}

/// Spells options for one front end. `option` is the name of a flag, without its dashes.
struct Speller {
  bool for_python;
  std::string view;

  [[nodiscard]] std::string name(std::string option) const {
    if (!for_python) return "--" + option;
    std::ranges::replace(option, '-', '_');
    return option + "=";
  }

  /// As it can be pasted. It names its table, since it might spoil the others.
  [[nodiscard]] std::string operator()(const char* option, const std::string& value) const {
    if (!for_python)
      return name(option) + " " + shell_word(view.empty() ? value : view + "=" + value);
    return name(option) +
           (view.empty() ? fmt::format("{:?}", value) : fmt::format("{{{:?}: {:?}}}", view, value));
  }

  [[nodiscard]] std::string for_one_view(const char* option, const char* value) const {
    return Speller{for_python, "VIEW"}(option, value);
  }

  [[nodiscard]] std::string transpose() const {
    return for_python ? fmt::format("transpose={:?}", view) : "--transpose " + shell_word(view);
  }
};

std::string layout_remedy(const Diagnostic& diagnostic, const Speller& flag) {
  switch (diagnostic.cause) {
    case Cause::unclear_header:
      return fmt::format("correct it, or settle it with {} or {}", flag("header", "yes"),
                         flag("header", "no"));
    case Cause::numeric_header:
      return flag("header", "no") + " undoes that";
    case Cause::header_without_rows:
      return "if its one line is data, pass " + flag("header", "no");
    case Cause::unclear_comma:
      return fmt::format("settle it with {}, or with {} {}", flag("separator", "comma"),
                         flag("separator", "semicolon"), flag("decimal", ","));
    case Cause::unclear_decimal_mark:
      return fmt::format(
          "if it is a decimal mark, pass {}, and otherwise save the numbers without it",
          flag("decimal", diagnostic.value));
    case Cause::wrong_row_width:
      return fmt::format(
          "correct or delete that line, start it with # if it is a comment, or settle the "
          "layout with {} or {}",
          flag.name("separator"), flag.name("skip-rows"));
    case Cause::skipped_data:
      return "to skip in one table only, pass " + flag.for_one_view("skip-rows", "N");
    case Cause::unclear_orientation:
      return fmt::format("if they are the samples, pass {}, and otherwise {}", flag.transpose(),
                         flag("id-column", "1"));
    case Cause::long_table:
      return fmt::format("if it has a row for each sample and feature, pass {}, and otherwise {}",
                         flag("long", diagnostic.value), diagnostic.remedy);
    case Cause::repeated_long_cell:
      return fmt::format("delete one of the lines, or give {} columns that tell them apart",
                         flag.name("long"));
    default:
      return {};
  }
}

std::string id_remedy(const Diagnostic& diagnostic, const Speller& flag) {
  switch (diagnostic.cause) {
    case Cause::unknown_id_column:
      return "name one view's with " + flag.for_one_view("id-column", "NAME");
    case Cause::ids_in_later_column:
    case Cause::integers_may_be_ids:
      return fmt::format("settle it with {} or {}", flag("id-column", diagnostic.subject),
                         flag("id-column", "none"));
    case Cause::missing_id:
      return "give it one, delete it, or pass " + flag("id-column", "none");
    case Cause::all_ids_missing:
      return "pass " + flag.name("id-column");
    case Cause::no_shared_id:
      return fmt::format(
          "spell the IDs alike, cut them with {}, or check the layout with {}, {} or {}",
          flag.name("id-pattern"), flag.name("id-column"), flag.name("header"),
          flag.name("transpose"));
    case Cause::ids_within_ids:
      if (!diagnostic.subject.empty()) {
        return fmt::format("keep one kind of column with {}, and cut its IDs, as with {}",
                           flag.name("keep-columns"), flag("id-pattern", diagnostic.value));
      }
      return "if these are one sample, pass " + flag("id-pattern", diagnostic.value);
    case Cause::unlike_samples:
      if (!diagnostic.value.empty())
        return "if they are no samples, pass " + flag("drop-columns", diagnostic.value);
      return fmt::format("if they are no samples, leave them out with {} or {}",
                         flag.name("keep-columns"), flag.name("drop-columns"));
    case Cause::unmatched_order:
      return "give it an ID column, or name it with " + flag.name("id-column");
    case Cause::unequal_row_counts:
      return fmt::format("{}, or check the layout with {} or {}", diagnostic.remedy,
                         flag.name("header"), flag.name("transpose"));
    default:
      return {};
  }
}

std::string column_remedy(const Diagnostic& diagnostic, const Speller& flag) {
  const std::string column = option_list({&diagnostic.subject, 1});
  const auto or_categorical = [&](const std::string& remedy) {
    if (column.empty()) return remedy;
    return remedy + "; if the column holds categories, pass " + flag("categorical", column);
  };
  const auto if_missing = [&] {
    return "correct it, or if it means that there is no value, pass " +
           flag("missing", diagnostic.value);
  };
  switch (diagnostic.cause) {
    case Cause::unnamed_column:
      return "name them, or pass a title with " + flag.name("skip-rows");
    case Cause::unknown_categorical_column:
      return "check the names after " + flag.name("categorical");
    case Cause::no_column_kept:
      return "check the names, or pick in one table only, as with " +
             flag.for_one_view("keep-columns", "A,B");
    case Cause::text_among_numbers:
      return or_categorical(if_missing());
    case Cause::text_in_first_row:
      return or_categorical(if_missing() + "; if the line is part of the header, start it with #");
    case Cause::formatted_number:
      return or_categorical(diagnostic.remedy + ", or name another mark with " +
                            flag.name("decimal"));
    case Cause::many_texts:
      return or_categorical("correct the column, or pass " +
                            flag("drop-columns", diagnostic.value));
    case Cause::many_categories:
      return fmt::format("if it holds the IDs, pass {}, and if dates or notes, {}",
                         flag("id-column", diagnostic.subject), flag("drop-columns", column));
    case Cause::bookkeeping:
      return diagnostic.value.empty() ? ""
                                      : "if new samples will not have it like this, pass " +
                                            flag("drop-columns", diagnostic.value);
    case Cause::zeros_may_be_missing:
      return "if 0 means that nothing was measured, pass " + flag("missing", "0");
    default:
      return {};
  }
}

// Only the command line reads labels from files.
std::string label_remedy(const Diagnostic& diagnostic, const Speller& flag) {
  switch (diagnostic.cause) {
    case Cause::measurement_as_classes:
      return flag.for_python ? "if they are a measurement, use EvidentialRegressor"
                             : "if they are a measurement, pass --task regress";
    case Cause::unclear_status:
      return flag.for_python ? "" : "name the status of an event with --event-value V";
    case Cause::no_labels:
      return "name them with --labels FILE or --labels PATH:VARIABLE";
    case Cause::label_column_without_labels:
      return "--label-column needs --labels FILE beside it";
    case Cause::several_label_columns:
      return fmt::format("choose one {}as {}:NAME, or name the IDs with {}",
                         diagnostic.view == "labels" ? "with --label-column NAME or " : "",
                         diagnostic.subject, flag("id-column", "NAME"));
    case Cause::several_label_variables:
      return fmt::format("choose with --labels {}:VARIABLE, or give a file of labels",
                         diagnostic.subject);
    default:
      return {};
  }
}

std::string remedy(const Diagnostic& diagnostic, bool for_python) {
  for (const auto part : {layout_remedy, id_remedy, column_remedy, label_remedy}) {
    if (std::string text = part(diagnostic, {for_python, diagnostic.view}); !text.empty())
      return text;
  }
  return {};
}

}  // namespace

std::string remedy_with_flags(const Diagnostic& diagnostic) { return remedy(diagnostic, false); }
std::string remedy_with_keywords(const Diagnostic& diagnostic) { return remedy(diagnostic, true); }

}  // namespace manyview::io
