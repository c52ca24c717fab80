// The format: https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
#include "io/formats/npy.hpp"

#include <bit>
#include <charconv>

#include "base/messages.hpp"
#include "io/formats/bundle.hpp"
#include "io/text/cells.hpp"

namespace manyview::io {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr char native_order = std::endian::native == std::endian::little ? '<' : '>';

[[noreturn]] void refuse_header(const std::string& where) {
  refuse("{} is not a .npy array, or its header is damaged; save it again with numpy.save", where);
}

/// The text from the start of a key's value in the header, which is a Python dictionary.
std::string_view value_of(std::string_view header, std::string_view key, const std::string& where) {
  std::size_t at = header.find(key);
  if (at != header.npos) at = header.find_first_not_of("'\": ", at + key.size());
  if (at == header.npos) refuse_header(where);
  return header.substr(at);
}

Element parse_element(std::string_view descr, const std::string& where) {
  descr = descr.substr(0, descr.find_first_of("'\""));
  Element element{.size = 0};
  if (descr.size() > 2 && descr.size() < 10 && is_digits(descr.substr(2))) {
    element.kind = descr[1] == 'b' ? 'u' : descr[1];
    std::from_chars(descr.data() + 2, descr.data() + descr.size(), element.size);
    if (element.kind == 'U') element.size *= 4;
    element.swapped = (descr[0] == '<' || descr[0] == '>') && descr[0] != native_order;
  }
  if (element.is_number() || (element.is_text() && element.size > 0)) return element;
  throw UnusableArray(
      fmt::format("{} holds objects, records, dates or complex numbers (dtype {}); "
                  "convert it with astype(float), or astype(str) for labels",
                  where, shown(descr)));
}

std::vector<std::size_t> parse_shape(std::string_view tuple, const std::string& where) {
  if (!tuple.starts_with('(') || tuple.find(')') == tuple.npos) refuse_header(where);
  tuple = tuple.substr(1, tuple.find(')'));
  std::vector<std::size_t> shape;
  while (true) {
    tuple.remove_prefix(tuple.find_first_not_of(", L"));  // Python 2 wrote "3L"
    if (tuple == ")") return shape;
    const auto [end, error] =
        std::from_chars(tuple.data(), tuple.data() + tuple.size(), shape.emplace_back());
    if (error != std::errc()) refuse_header(where);
    tuple.remove_prefix(end - tuple.data());
  }
}

}  // namespace

Array parse_npy(const Bytes& bytes, const std::string& where) {
  const std::string_view file = bytes.view;
  if (file.size() < 12 || !file.starts_with(magic) || file[6] < 1 || file[6] > 3) {
    refuse_header(where);
  }
  const std::size_t start = file[6] == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t at = start; at-- > 8;)
    length = length << 8 | static_cast<std::uint8_t>(file[at]);
  if (length > file.size() - start) refuse_header(where);
  const std::string_view header = file.substr(start, length);

  Array array{.where = where, .bytes = bytes};
  array.bytes.view.remove_prefix(start + length);
  array.element = parse_element(value_of(header, "descr", where), where);
  array.column_major = value_of(header, "fortran_order", where).starts_with("True");
  const std::vector<std::size_t> shape = parse_shape(value_of(header, "shape", where), where);
  if (shape.size() > 2) {
    throw UnusableArray(
        fmt::format("{} has {} dimensions; make each sample one row, with reshape(len(x), -1)",
                    where, shape.size()));
  }
  array.rows = shape.empty() ? 1 : shape[0];
  array.cols = shape.size() < 2 ? 1 : shape[1];

  const double claimed = static_cast<double>(array.rows) * static_cast<double>(array.cols) *
                         static_cast<double>(array.element.size);
  if (claimed != static_cast<double>(array.bytes.view.size())) {
    refuse("{} claims {} by {} values, which take {} bytes, and holds {}; save or copy it again",
           where, array.rows, array.cols, claimed, array.bytes.view.size());
  }
  return array;
}

std::string npy_header(std::size_t rows, std::size_t cols) {
  constexpr char length = 118;  // the values start at a multiple of 64
  const std::string dictionary = fmt::format(
      "{{'descr': '{}f4', 'fortran_order': False, 'shape': ({}, {}), }}", native_order, rows, cols);
  return std::string(magic) + std::string{1, 0, length, 0} +
         fmt::format("{:<{}}\n", dictionary, length - 1);
}

std::unique_ptr<DataFile> open_npy(const std::string& path, const ReadContext& context) {
  return std::make_unique<Bundle>(path, std::vector{parse_npy(map_file(path), path)}, context);
}

}  // namespace manyview::io
