#include "manyview/output.hpp"

#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "support/folder.hpp"

namespace manyview {
namespace {

TEST(Output, WouldOverwriteAnInputUnderAnyOfItsNames) {
  const std::string input =
      ::testing::TempDir() + "manyview-input-" + std::to_string(std::random_device()());
  const std::string link = input + ".link";
  OutputFile(input).commit();
#ifdef _WIN32  // where a symbolic link needs a privilege
  std::filesystem::create_hard_link(input, link);
#else
  std::filesystem::create_symlink(input, link);
#endif
  EXPECT_TRUE(would_overwrite(input, input));
  EXPECT_TRUE(would_overwrite(link, input));
  EXPECT_FALSE(would_overwrite(input + ".new", input));
  EXPECT_FALSE(would_overwrite(input, "-"));
  EXPECT_FALSE(would_overwrite("/dev/null", "/dev/null"));
  std::filesystem::remove(link);
  std::filesystem::remove(input);
}

class Replacing : public testing::InFolder {};

TEST_F(Replacing, TheOldFileStaysUntilTheNewOneIsWhole) {
  const std::filesystem::path path = u8"r\u00e9sum\u00e9 \u4e2d.csv";
  const auto content = [&] {
    std::ifstream file(path, std::ios::binary);
    return std::string(std::istreambuf_iterator<char>(file), {});
  };
  const auto write = [&](std::string_view text, bool commits) {
    OutputFile file(path);
    file.write(text);
    if (commits) file.commit();
  };
  write("old\n", true);
  write("half", false);
  EXPECT_EQ(content(), "old\n");
  write("new\n\x1a", true);
  EXPECT_EQ(content(), "new\n\x1a");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator("."), {}), 1);
}

}  // namespace
}  // namespace manyview
