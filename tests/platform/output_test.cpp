#include "manyview/output.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

namespace manyview {
namespace {

TEST(Output, WouldOverwriteAnInputUnderAnyOfItsNames) {
  const std::string input = testing::TempDir() + "manyview-input-" + std::to_string(getpid());
  const std::string link = input + ".link";
  OutputFile(input).commit();
  std::filesystem::create_symlink(input, link);
  EXPECT_TRUE(would_overwrite(input, input));
  EXPECT_TRUE(would_overwrite(link, input));
  EXPECT_FALSE(would_overwrite(input + ".new", input));
  EXPECT_FALSE(would_overwrite(input, "-"));
  EXPECT_FALSE(would_overwrite("/dev/null", "/dev/null"));
  std::filesystem::remove(link);
  std::filesystem::remove(input);
}

}  // namespace
}  // namespace manyview
