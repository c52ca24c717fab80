#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <string>

namespace manyview::testing {

/// Runs each test in an empty folder of its own.
class InFolder : public ::testing::Test {
 protected:
  InFolder() {
    std::filesystem::create_directory(folder_);
    std::filesystem::current_path(folder_);
  }
  ~InFolder() override {
    std::error_code ignored;
    std::filesystem::current_path(home_, ignored);
    std::filesystem::remove_all(folder_, ignored);
  }

 private:
  std::filesystem::path home_ = std::filesystem::current_path();
  std::filesystem::path folder_ = std::filesystem::temp_directory_path() /
                                  ("manyview-test-" + std::to_string(std::random_device()()));
};

}  // namespace manyview::testing
