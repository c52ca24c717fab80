#include "io/source.hpp"

#include <filesystem>

#include "base/messages.hpp"
#include "base/spelling.hpp"
#include "manyview/path.hpp"

namespace manyview::io {
namespace {

namespace fs = std::filesystem;

bool exists(const std::string& path) {
  std::error_code ignored;
  return path == "-" || fs::exists(to_path(path), ignored);
}

/// Reads `text` as `path` or `path:variable`, if either is there.
bool find_file(const std::string& text, Source& source) {
  std::size_t colon = exists(text) ? text.npos : text.rfind(':');
  // A variable may hold colons too, as SHEET:COLUMN does.
  while (colon != text.npos && colon > text.find(':') && !exists(text.substr(0, colon))) {
    colon = text.rfind(':', colon - 1);
  }
  source.path = text.substr(0, colon);
  source.variable = colon == text.npos ? "" : text.substr(colon + 1);
  return exists(source.path);
}

fs::path without_gz(const fs::path& path) {
  return lower_case(path_text(path.extension())) == ".gz" ? path.stem() : path.filename();
}

}  // namespace

std::string Source::stem() const {
  return path == "-" ? "stdin" : path_text(without_gz(to_path(path)).stem());
}

std::string Source::view_name(const std::string& of, std::size_t count) const {
  if (of.empty() || (count == 1 && !name.empty())) return view_name();
  return name.empty() ? of : name + "_" + of;
}

Source parse_source(const std::string& argument) {
  Source source;
  // A path may itself hold '=' or ':', so what is on the disk decides.
  if (!find_file(argument, source)) {
    const std::size_t equals = argument.find('=');
    const bool named = equals != argument.npos && equals < argument.find_first_of("/\\");
    if (named) source.name = argument.substr(0, equals);
    if (!named || !find_file(argument.substr(equals + 1), source)) {
      refuse("cannot read {}: there is no such file; check the path", source.path);
    }
  }
  return source;
}

}  // namespace manyview::io
