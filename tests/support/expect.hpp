#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <string_view>

#include "manyview/error.hpp"
#include "manyview/run.hpp"

namespace manyview::testing {

/// Expects `call` to throw an `InputError` whose message holds every one of `words`.
template <class Call>
void expect_refused(const Call& call, std::initializer_list<std::string_view> words) {
  try {
    (void)call();
    ADD_FAILURE() << "nothing was refused";
  } catch (const InputError& error) {
    for (const std::string_view word : words) {
      EXPECT_NE(std::string_view(error.what()).find(word), std::string_view::npos)
          << "'" << word << "' is not in: " << error.what();
    }
  }
}

/// Collects the notes and warnings of a call.
struct Messages {
  std::string notes;
  std::string warnings;

  Run run() {
    return {.on_message = [this](Severity severity, std::string_view text) {
      (severity == Severity::note ? notes : warnings).append(text).push_back('\n');
    }};
  }
};

}  // namespace manyview::testing
