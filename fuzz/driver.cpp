#include "driver.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "manyview/error.hpp"

// These stand in for xxHash, so that every checksum matches and changes reach the code behind it.
extern "C" std::uint64_t XXH3_64bits(const void*, std::size_t) { return 0; }
extern "C" std::uint64_t XXH3_64bits_withSeed(const void*, std::size_t, std::uint64_t) { return 0; }

namespace manyview::fuzz {

std::string as_file(std::string_view bytes, std::size_t slot) {
  static const std::array files = {memfd_create("first", 0), memfd_create("second", 0)};
  std::string path = fmt::format("/dev/fd/{}", files.at(slot));
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

void check(const Matrix& matrix) {
  if (matrix.cols() > 10'000) return;
  std::vector<float> values(matrix.cols());
  for (std::size_t row = 0; row < std::min<std::size_t>(matrix.rows(), 100); ++row) {
    matrix.read_row(row, values);
    if (std::ranges::any_of(values, [](float x) { return std::isinf(x); })) std::abort();
  }
}

}  // namespace manyview::fuzz

// The seeds go into the corpus, which is the folder named last.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!std::filesystem::is_directory(corpus)) return 0;
  for (int count = 0; const std::string& seed : manyview::fuzz::seeds()) {
    std::ofstream(corpus / fmt::format("seed{}", ++count), std::ios::binary) << seed;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    manyview::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  } catch (const manyview::InputError&) {   // NOLINT(bugprone-empty-catch): a refusal is a pass
  } catch (const manyview::OutOfMemory&) {  // NOLINT(bugprone-empty-catch): and so is this one
  }
  return 0;
}
