#include "base/messages.hpp"

#include <algorithm>

#include "manyview/terminal.hpp"

namespace manyview {

std::string quoted_list(std::span<const std::string> names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i) {
    text += fmt::format("{}'{}'", i == 0 ? "" : ", ", names[i]);
  }
  if (names.size() > most) text += fmt::format(" and {} more", names.size() - most);
  return text;
}

std::string option_list(std::span<const std::string> texts) {
  std::string list;
  for (const std::string& text : texts) {
    if (&text != texts.data()) list += ',';
    for (const char c : text) list += c == ',' ? "\\," : std::string(1, c);
  }
  return list;
}

std::string to_message(const Diagnostic& diagnostic, Remedies remedies) {
  std::string remedy = remedies != nullptr ? remedies(diagnostic) : "";
  if (remedy.empty()) remedy = diagnostic.remedy;
  return remedy.empty() ? diagnostic.text : diagnostic.text + "; " + remedy;
}

void tell(const Run& run, Severity severity, const Diagnostic& diagnostic) {
  if (run.on_message) run.on_message(severity, to_message(diagnostic, run.remedies));
}

std::string printable(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 && byte < 0xA0 && safe.ends_with('\xC2')) {  // U+0080 to U+009F
      safe.back() = ' ';
    } else {
      safe += (byte < ' ' && c != '\n') || byte == 0x7F ? ' ' : c;
    }
  }
  return safe;
}

}  // namespace manyview
