#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>
#include <string>
#include <vector>

#include "manyview/read.hpp"
#include "support/expect.hpp"
#include "support/folder.hpp"

namespace manyview::testing {

class Files : public InFolder {
 protected:
  static std::string put(const std::string& name, std::string_view bytes) {
    std::ofstream(name, std::ios::binary) << bytes;
    return name;
  }

  Cohort read(const io::Request& request) { return io::read_cohort(request, heard.run()); }

  Cohort table(std::string_view text, const io::TableOptions& options = {}) {
    return read({.views = {put("t.csv", text)}, .tables = {{"t", options}}});
  }

  Messages heard;
};

/// Expects `call` to be refused for this cause, in words that hold every one of `words`.
template <class Call>
void expect_cause(const Call& call, Cause cause, std::initializer_list<std::string_view> words) {
  expect_refused(call, words);
  try {
    (void)call();
  } catch (const DataError& error) {
    EXPECT_EQ(error.diagnostic().cause, cause) << error.what();
  }
}

/// A view as one line, such as "a b / P1: 1 x / P2: - y", with "-" for a missing value.
inline std::string dump(const Cohort& data, std::size_t index = 0) {
  const View& view = data.views().at(index);
  std::string text;
  for (const Column& column : view.columns) text += column.name + " ";
  std::vector<float> values(view.values.cols());
  for (std::size_t row = 0; row < data.size(); ++row) {
    text += fmt::format("/ {}: ", data.id(row));
    view.values.read_row(row, values);
    for (std::size_t c = 0; c < values.size(); ++c) {
      const bool is_level = !view.columns.empty() && !view.columns[c].levels.empty();
      text += values[c] != values[c] ? "-"
              : is_level ? view.columns[c].levels.at(static_cast<std::size_t>(values[c]))
                         : fmt::format("{}", values[c]);
      text += ' ';
    }
  }
  text.pop_back();
  return text;
}

}  // namespace manyview::testing
