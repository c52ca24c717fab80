#include "io/text/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/messages.hpp"
#include "dataset/levels.hpp"
#include "dataset/matching.hpp"
#include "dataset/totals.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

/// A column on its way into the table.
struct Feature {
  std::size_t column = 0;
  std::string name{};
  const Column* known = nullptr;     // the model's column
  std::vector<std::size_t> words{};  // positions in `CellGrid::words`, from the top down
};

bool has_key_column(const CellGrid& grid) { return grid.has_ids || grid.transposed; }

// pandas writes the code 1 as "1.0" in a column with gaps.
std::string without_point_zero(std::string cell) {
  if (cell.ends_with(".0") && parse_number(cell)) cell.resize(cell.size() - 2);
  return cell.empty() ? "0" : cell;
}

class TableBuilder {
 public:
  TableBuilder(CellGrid& grid, const Run& run) : grid_(grid), run_(run) {}

  Table build(const std::string& name, std::span<const ViewSchema> model, const Names& left_out) {
    if (!has_key_column(grid_)) grid_.store_keys();
    list_features(left_out);
    name_features();
    if (!model.empty()) match_model(name, model);
    if (features_.empty()) refuse("{} has no column besides its IDs and labels", grid_.file);

    Table table{.name = name};
    bool categorical = false;
    for (const Feature& feature : features_) {
      table.columns.push_back({.name = feature.name});
      if (is_categorical(feature)) {
        table.columns.back().levels = code_levels(feature);
        categorical = true;
      } else {
        require_numbers(feature);
      }
    }
    if (grid_.names.empty() && !categorical) table.columns.clear();
    report_cells();
    if (const Feature& last = features_.back();
        grid_.transposed && model.empty() && dataset::is_total(last.name)) {
      warn(run_, "{} line {}: {} is read as a feature; delete it if it sums up the others",
           grid_.file, grid_.lines[last.column], shown(last.name));
    }

    std::size_t next = 0;
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      for (const Feature& feature : features_) grid_.values[next++] = value(row, feature);
    }
    table.values = std::move(grid_.values).to_matrix(grid_.rows(), features_.size());
    table.ids = grid_.ids();
    return table;
  }

 private:
  float& value(std::size_t row, const Feature& feature) {
    return grid_.values[row * grid_.cols + feature.column];
  }
  [[nodiscard]] std::size_t row_of(std::size_t word) const { return grid_.word(word).row; }

  void list_features(const Names& left_out) {
    for (std::size_t column = 0; column < grid_.cols; ++column) {
      features_.push_back({.column = column, .name = grid_.name(column)});
    }
    for (std::size_t word = 0; word < grid_.words.size(); ++word) {
      features_[grid_.word(word).column].words.push_back(word);
    }
    std::erase_if(features_, [&](const Feature& feature) {
      if (has_key_column(grid_) && feature.column == grid_.key) return true;
      if (grid_.unwanted.contains(feature.column)) return true;
      return left_out.contains(feature.name) || (feature.name.empty() && is_filler(feature));
    });
  }

  // An unnamed column that is empty, or that numbers the rows in front of the real IDs; or a
  // row of units.
  bool is_filler(const Feature& feature) {
    if (feature.column == 0 && grid_.has_ids) return true;
    if (count_numbers(feature) > 0) return false;
    const bool is_under_header = grid_.transposed && feature.column == 1;
    if (is_under_header && !feature.words.empty()) {
      note(run_, "{}: passing over line {}, which has neither a name nor a number", grid_.file,
           grid_.lines[1]);
    }
    return feature.words.empty() || is_under_header;
  }

  std::size_t count_numbers(const Feature& feature) {
    std::size_t count = 0;
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      count += std::isnan(value(row, feature)) ? 0 : 1;
    }
    return count;
  }

  // Columns that the model does not use go before their cells are checked.
  void match_model(const std::string& name, std::span<const ViewSchema> model) {
    dataset::ColumnNames names(grid_.names.empty() ? 0 : features_.size());
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = features_[i].name;
    schema_ = dataset::likely_view(model, name, names, features_.size());
    if (schema_ == nullptr) return;
    const auto known = dataset::known_columns(*schema_, names, features_.size());
    std::vector<std::string> extra;
    for (std::size_t i = 0; i < features_.size(); ++i) {
      Feature& feature = features_[i];
      feature.known = known[i];
      if (known[i] == nullptr) extra.push_back(feature.name);
      if (known[i] != nullptr && !known[i]->name.empty()) feature.name = known[i]->name;
    }
    if (extra.empty() || extra.size() == features_.size()) return;
    note(run_, "{}: ignoring columns that the model does not use: {}", grid_.file,
         quoted_list(extra));
    std::erase_if(features_, [](const Feature& feature) { return feature.known == nullptr; });
  }

  void name_features() {
    std::vector<std::string> names(features_.size());
    std::ranges::transform(features_, names.begin(), &Feature::name);
    // Such a header is more likely a title, or the upper of two.
    const auto unnamed = std::ranges::count(names, "");
    if (!grid_.transposed && unnamed > 1 && 2 * unnamed > std::ssize(names)) {
      throw DataError({Cause::unnamed_column,
                       fmt::format("{}: {} of its {} columns have values and no name", grid_.file,
                                   unnamed, names.size()),
                       "name them"});
    }
    const auto by_position = [&](std::size_t i) {
      const std::size_t column = features_[i].column;
      return grid_.transposed ? fmt::format("row{}", column)
                              : name_by_position(grid_.file_column(column));
    };
    name_columns(names, by_position, '.', grid_.file, run_);  // as pandas does
    for (std::size_t i = 0; i < names.size(); ++i) features_[i].name = std::move(names[i]);
  }

  bool is_categorical(const Feature& feature) {
    if (feature.known != nullptr) return !feature.known->levels.empty();
    if (schema_ != nullptr && schema_->columns.empty()) return false;
    if (grid_.options.text_columns.contains(feature.name)) return true;
    if (feature.words.empty() || count_numbers(feature) > 0) return false;
    return !std::ranges::all_of(feature.words, [&](std::size_t word) {
      return parse_number(grid_.words[word]) || is_formatted_number(grid_.words[word]);
    });
  }

  void require_numbers(const Feature& feature) {
    std::vector<std::size_t> below_limit;
    std::vector<std::size_t> texts;
    for (const std::size_t word : feature.words) {
      const std::string_view cell = grid_.words[word];
      if (is_missing(cell)) continue;
      const auto limit = dataset::upper_limit(cell, grid_.decimal);
      if (limit) above_.add(cell);
      const auto number = limit ? limit : parse_number(cell, grid_.decimal);
      if (number && overflows(*number)) {
        refuse("{}: {} is infinite or too large for a 32-bit float; rescale it or leave it empty",
               grid_.place(row_of(word), feature.column), shown(cell));
      }
      if (number) {
        value(row_of(word), feature) = static_cast<float>(*number);
      } else {
        (dataset::is_below_limit(cell, grid_.decimal) ? below_limit : texts).push_back(word);
      }
    }
    if (!texts.empty()) refuse_text(feature, texts);
    const float least = below_limit.empty() ? 0 : least_value(feature);
    for (const std::size_t word : below_limit) {
      value(row_of(word), feature) = least;
      below_.add(grid_.words[word]);
    }
  }

  // The model's own, so that a row's answer does not depend on the rows beside it.
  float least_value(const Feature& feature) {
    if (feature.known != nullptr && !schema_->least.empty()) {
      return schema_->least[feature.known - schema_->columns.data()];
    }
    float least = missing_value;
    for (std::size_t row = 0; row < grid_.rows(); ++row)
      least = std::fmin(least, value(row, feature));
    return least;
  }

  void report_cells() const {
    const auto report = [&](const CellTally& cells, const char* reading) {
      if (cells.count == 0) return;
      note(run_, "{}: {} read as {}", grid_.file,
           cells.count == 1
               ? fmt::format("the cell {} is", shown(cells.first))
               : fmt::format("{} cells such as {} are", cells.count, shown(cells.first)),
           reading);
    };
    report(grid_.marked, "missing");
    report(below_, schema_ == nullptr || schema_->least.empty()
                       ? "the column's least value"
                       : "the column's least value in training");
    report(above_, "the limit itself");
  }

  // A few integers may be codes, and a measurement is none.
  bool holds_codes(const Feature& feature) {
    constexpr std::size_t most_codes = 10;
    std::set<float> codes;
    for (std::size_t row = 0; row < grid_.rows() && codes.size() <= most_codes; ++row) {
      if (const float x = value(row, feature); !std::isnan(x)) codes.insert(x);
    }
    return codes.size() <= most_codes &&
           std::ranges::all_of(codes, [](float x) { return x == std::floor(x); });
  }

  // A sample of a transposed table with far more texts than its neighbour is annotation.
  [[nodiscard]] bool is_annotation(std::size_t row) const {
    if (!grid_.transposed || !grid_.has_ids) return false;
    const std::size_t neighbour = row == 0 ? grid_.rows() - 1 : row - 1;
    std::map<std::size_t, std::set<std::string_view>> texts;
    for (const auto& [at, column, text] : grid_.all_words()) {
      if ((at == row || at == neighbour) && is_word(text)) texts[at].insert(text);
    }
    return texts[row].size() > texts[neighbour].size() + 2;
  }

  [[noreturn]] void refuse_text(const Feature& feature, std::span<const std::size_t> texts) {
    constexpr std::size_t most_spellings = 4;
    const std::string_view first = grid_.words[texts[0]];
    std::set<std::string> spellings;
    for (const std::size_t word : texts) spellings.emplace(grid_.words[word]);
    const bool may_be_categorical =
        schema_ == nullptr &&
        (holds_codes(feature) || (spellings.size() > 1 && 2 * texts.size() > grid_.rows()));
    const std::size_t row = row_of(texts[0]);
    Diagnostic diagnostic{.cause = Cause::text_among_numbers,
                          .text = fmt::format("{}: {} is not a number",
                                              grid_.place(row, feature.column), shown(first)),
                          .remedy = "correct it, or leave it empty",
                          .subject = may_be_categorical ? feature.name : "",
                          .value = option_list(std::vector(spellings.begin(), spellings.end())),
                          .view = grid_.options.view};
    if (is_formatted_number(first)) {
      diagnostic.cause = Cause::formatted_number;
      diagnostic.remedy = fmt::format(
          "save plain numbers with the decimal mark '{}', without units or thousands separators",
          grid_.decimal);
    } else if (is_annotation(row)) {
      diagnostic.cause = Cause::many_texts;
      diagnostic.remedy = "correct that sample's column, or leave it out";
      diagnostic.subject.clear();
      diagnostic.value = option_list(std::array{std::string(grid_.keys[row])});
    } else if (spellings.size() > most_spellings && !grid_.transposed && schema_ == nullptr) {
      diagnostic.cause = Cause::many_texts;
      diagnostic.remedy = "correct the column, or leave it out";
      diagnostic.value = option_list({&feature.name, 1});
    } else if (spellings.size() > most_spellings) {
      diagnostic.cause = Cause::other;
    } else if (row == 0 && !grid_.transposed && !grid_.was_long) {
      diagnostic.cause = Cause::text_in_first_row;
    }
    throw DataError(std::move(diagnostic));
  }

  // The cells as a data frame would hold them, without the marks of how a file writes numbers.
  std::vector<std::string> texts_of(const Feature& feature) {
    std::vector<std::string> cells(grid_.rows());
    for (std::size_t row = 0; row < grid_.rows(); ++row) {
      const float number = value(row, feature);
      if (!std::isnan(number)) cells[row] = fmt::format("{}", number);
    }
    for (const std::size_t word : feature.words) {
      std::string cell(grid_.words[word]);
      if (parse_number(cell, grid_.decimal)) std::ranges::replace(cell, grid_.decimal, '.');
      cells[row_of(word)] = feature.known != nullptr ? cell : without_point_zero(cell);
    }
    return cells;
  }

  std::vector<std::string> code_levels(const Feature& feature) {
    const auto [levels, codes] = dataset::encode_levels(texts_of(feature));
    for (std::size_t row = 0; row < grid_.rows(); ++row) value(row, feature) = codes[row];
    if (feature.known != nullptr) return levels.empty() ? feature.known->levels : levels;
    if (levels.size() > 20 && 3 * levels.size() > grid_.rows() &&
        !grid_.options.text_columns.contains(feature.name)) {
      tell(run_, Severity::warning,
           {.cause = grid_.transposed ? Cause::other : Cause::many_categories,
            .text = fmt::format("{}: column {} is read as {} categories, such as {}", grid_.file,
                                shown(feature.name), levels.size(), shown(levels[0])),
            .remedy = "if it holds IDs, dates, notes or numbers with units, convert or delete it",
            .subject = feature.name,
            .view = grid_.options.view});
    }
    return levels;
  }

  CellGrid& grid_;
  const Run& run_;
  const ViewSchema* schema_ = nullptr;
  std::vector<Feature> features_;
  CellTally below_;
  CellTally above_;
};

}  // namespace

Table to_table(CellGrid& grid, const std::string& name, std::span<const ViewSchema> model,
               const Names& left_out, const Run& run) {
  return TableBuilder(grid, run).build(name, model, left_out);
}

}  // namespace manyview::io
