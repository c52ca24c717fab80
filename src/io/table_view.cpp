#include "io/table_view.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "base/messages.hpp"
#include "io/cells.hpp"

namespace manyview::io {
namespace {

/// A column on its way into the view.
struct Feature {
  std::size_t column = 0;
  std::string name{};
  const Column* known = nullptr;     // the model's column
  std::vector<std::size_t> words{};  // positions in `Table::words`, from the top down
};

bool has_key_column(const Table& table) { return table.has_ids || table.transposed; }

class ViewBuilder {
 public:
  ViewBuilder(Table& table, const ViewSchema* schema, const Run& run)
      : table_(table), schema_(schema), run_(run) {}

  View build(const std::string& name, const Names& left_out) {
    if (!has_key_column(table_)) table_.store_keys();
    list_features(left_out);
    match_schema();
    require_distinct_names();
    if (features_.empty()) refuse("{} has no column besides its IDs and labels", table_.file);

    View view{.name = name};
    bool categorical = false;
    for (const Feature& feature : features_) {
      view.columns.push_back({.name = feature.name});
      if (is_categorical(feature)) {
        view.columns.back().levels = code_levels(feature);
        categorical = true;
      } else {
        require_numbers(feature);
      }
    }
    if (table_.names.empty() && !categorical) view.columns.clear();

    std::size_t next = 0;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      for (const Feature& feature : features_) table_.values[next++] = value(row, feature);
    }
    view.values = std::move(table_.values).to_matrix(table_.rows(), features_.size());
    return view;
  }

 private:
  float& value(std::size_t row, const Feature& feature) {
    return table_.values[row * table_.cols + feature.column];
  }
  [[nodiscard]] std::size_t row_of(std::size_t word) const {
    return table_.word_cells[word] / table_.cols;
  }

  void list_features(const Names& left_out) {
    for (std::size_t column = 0; column < table_.cols; ++column) {
      features_.push_back({.column = column, .name = table_.name(column)});
    }
    for (std::size_t word = 0; word < table_.words.size(); ++word) {
      features_[table_.word_cells[word] % table_.cols].words.push_back(word);
    }
    std::erase_if(features_, [&](const Feature& feature) {
      if (has_key_column(table_) && feature.column == table_.key) return true;
      return left_out.contains(feature.name) || (feature.name.empty() && is_filler(feature));
    });
  }

  // An unnamed column that is empty, or that numbers the rows in front of the real IDs.
  bool is_filler(const Feature& feature) {
    if (feature.column == 0 && table_.has_ids) return true;
    return feature.words.empty() && count_numbers(feature) == 0;
  }

  std::size_t count_numbers(const Feature& feature) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      count += std::isnan(value(row, feature)) ? 0 : 1;
    }
    return count;
  }

  void match_schema() {
    if (schema_ == nullptr || schema_->columns.empty()) return;
    if (table_.names.empty()) {
      if (features_.size() != schema_->columns.size()) return;
      for (std::size_t i = 0; i < features_.size(); ++i) {
        features_[i].known = &schema_->columns[i];
        features_[i].name = schema_->columns[i].name;
      }
      return;
    }
    std::unordered_map<std::string_view, const Column*> known;
    for (const Column& column : schema_->columns) known[column.name] = &column;
    std::vector<std::string> extra;
    for (Feature& feature : features_) {
      const auto found = known.find(feature.name);
      if (found != known.end()) feature.known = found->second;
      if (found == known.end()) extra.push_back(feature.name);
    }
    if (extra.empty() || extra.size() == features_.size()) return;
    note(run_, "{}: ignoring columns that the model does not use: {}", table_.file,
         quoted_list(extra));
    std::erase_if(features_, [](const Feature& feature) { return feature.known == nullptr; });
  }

  void require_distinct_names() const {
    const auto position = [&](std::size_t column) {
      return table_.transposed ? fmt::format("line {}", table_.lines[column])
                               : fmt::format("column {}", column + 1);
    };
    std::unordered_map<std::string_view, std::size_t> seen;
    for (const Feature& feature : features_) {
      if (feature.name.empty()) {
        refuse("{}: {} has values and no name; name it, or pass a title with --skip-rows",
               table_.file, position(feature.column));
      }
      if (const auto [first, is_new] = seen.emplace(feature.name, feature.column); !is_new) {
        refuse("{}: {} and {} are both named {}; rename or delete one", table_.file,
               position(first->second), position(feature.column), shown(feature.name));
      }
    }
  }

  bool is_categorical(const Feature& feature) {
    if (feature.known != nullptr) return !feature.known->levels.empty();
    if (schema_ != nullptr && schema_->columns.empty()) return false;
    if (table_.options.text_columns.contains(feature.name)) return true;
    if (feature.words.empty() || count_numbers(feature) > 0) return false;
    return !std::ranges::all_of(feature.words, [&](std::size_t word) {
      return parse_number(table_.words[word]) || is_formatted_number(table_.words[word]);
    });
  }

  void require_numbers(const Feature& feature) {
    for (const std::size_t word : feature.words) {
      const std::string_view cell = table_.words[word];
      const auto number = parse_number(cell, table_.decimal);
      if (number && !overflows(*number)) {
        value(row_of(word), feature) = static_cast<float>(*number);
        continue;
      }
      const std::string place = table_.place(row_of(word), feature.column);
      if (number) {
        refuse("{}: {} is infinite or too large for a 32-bit float; rescale it or leave it empty",
               place, shown(cell));
      }
      refuse("{}: {} is not a number; {}", place, shown(cell), mend(feature, word));
    }
  }

  [[nodiscard]] std::string mend(const Feature& feature, std::size_t word) const {
    std::string text = "correct it, or leave it empty";
    if (is_formatted_number(table_.words[word])) {
      text = fmt::format(
          "save plain numbers, without units or thousands separators, "
          "or pass --decimal if their mark is not '{}'",
          table_.decimal);
    } else if (row_of(word) == 0 && !table_.transposed) {
      text += ", or pass the lines above the header with --skip-rows";
    }
    if (schema_ != nullptr) return text;
    return fmt::format("{}; if the column holds categories, pass --categorical {}", text,
                       shown(feature.name));
  }

  std::vector<std::string> code_levels(const Feature& feature) {
    // A number's level is its value, so that 1 and 1.0 are the same.
    std::map<std::string, std::vector<std::size_t>> rows_of_level;
    for (std::size_t row = 0; row < table_.rows(); ++row) {
      const float number = value(row, feature);
      if (!std::isnan(number)) rows_of_level[fmt::format("{}", number)].push_back(row);
    }
    for (const std::size_t word : feature.words) {
      const std::string_view cell = table_.words[word];
      const auto number = cell.size() < 16 ? parse_number(cell, table_.decimal) : std::nullopt;
      const bool is_number = number && !overflows(*number);
      rows_of_level[is_number ? fmt::format("{}", *number) : std::string(cell)].push_back(
          row_of(word));
    }
    std::vector<std::string> levels;
    for (const auto& [level, rows] : rows_of_level) {
      for (const std::size_t row : rows) value(row, feature) = static_cast<float>(levels.size());
      levels.push_back(level);
    }
    if (feature.known != nullptr) return levels.empty() ? feature.known->levels : levels;
    if (levels.size() > 20 && 3 * levels.size() > table_.rows() &&
        !table_.options.text_columns.contains(feature.name)) {
      warn(run_,
           "{}: column {} is read as {} categories, such as {}; if it holds IDs, pass --id-column, "
           "and if dates, notes or numbers with units, convert or delete it",
           table_.file, shown(feature.name), levels.size(), shown(levels[0]));
    }
    return levels;
  }

  Table& table_;
  const ViewSchema* schema_;
  const Run& run_;
  std::vector<Feature> features_;
};

}  // namespace

const ViewSchema* find_schema(const Table& table, const std::string& name,
                              std::span<const ViewSchema> model) {
  if (const auto named = std::ranges::find(model, name, &ViewSchema::name); named != model.end()) {
    return &*named;
  }
  const Names names(table.names.begin(), table.names.end());
  const std::size_t width = table.cols - (has_key_column(table) ? 1 : 0);
  const ViewSchema* best = nullptr;
  std::size_t best_score = 0;
  std::size_t ties = 0;
  for (const ViewSchema& schema : model) {
    std::size_t score = std::ranges::count_if(
        schema.columns, [&](const Column& column) { return names.contains(column.name); });
    if (names.empty() && schema.width == width) score = 1;
    if (score > best_score) ties = 0;
    if (score == best_score) ++ties;
    if (score > best_score) std::tie(best, best_score) = std::pair(&schema, score);
  }
  return ties == 0 ? best : nullptr;
}

View to_view(Table& table, const std::string& name, const ViewSchema* schema, const Names& left_out,
             const Run& run) {
  return ViewBuilder(table, schema, run).build(name, left_out);
}

}  // namespace manyview::io
