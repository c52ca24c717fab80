#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "io/formats/array.hpp"

namespace manyview::io {
namespace {

template <class T>
T load(const char* from, bool swapped) {
  std::array<char, sizeof(T)> bytes;
  std::memcpy(bytes.data(), from, sizeof(T));
  if (swapped) std::ranges::reverse(bytes);
  return std::bit_cast<T>(bytes);
}

/// Calls `visit` with a value of the element's type, and returns false if there is no such type.
template <class Visit>
bool with_type(const Element& element, const Visit& visit) {
  const auto one_of = [&](auto... types) {
    return ((sizeof(types) == element.size && (visit(types), true)) || ...);
  };
  if (element.kind == 'f') return one_of(Eigen::half(), 0.0F, 0.0, 0.0L);
  if (element.kind == 'i') {
    return one_of(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
  }
  return element.kind == 'u' &&
         one_of(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
}

std::string utf32_text(const char* from, std::size_t length, bool swapped) {
  std::u32string wide;
  for (std::size_t i = 0; i < length; ++i) {
    const auto code = load<char32_t>(from + 4 * i, swapped);
    if (code == 0) break;
    const bool valid = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
    wide.push_back(valid ? code : U'\uFFFD');
  }
  const std::u8string narrow = std::filesystem::path(wide).u8string();
  return {narrow.begin(), narrow.end()};
}

}  // namespace

bool Element::is_number() const {
  return with_type(*this, [](auto) {});
}

void Element::read(const char* from, std::size_t stride, std::span<double> out) const {
  with_type(*this, [&]<class T>(T) {
    for (std::size_t i = 0; i < out.size(); ++i) {
      out[i] = static_cast<double>(load<T>(from + i * stride * sizeof(T), swapped));
    }
  });
}

std::string Element::text(const char* from) const {
  if (kind == 'S') return {from, std::find(from, from + size, '\0')};
  if (kind == 'U') return utf32_text(from, size / 4, swapped);
  std::string text;
  with_type(*this, [&]<class T>(T) {
    const T value = load<T>(from, swapped);
    if constexpr (std::is_integral_v<T>) {
      text = std::to_string(value);
    } else if (const double number = static_cast<double>(value) + 0.0; !std::isnan(number)) {
      text = size <= 4 ? fmt::format("{}", static_cast<float>(number)) : fmt::format("{}", number);
    }
  });
  return text;
}

}  // namespace manyview::io
