#include "io/formats/xlsx/number_format.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>

#include "io/text/cells.hpp"

namespace manyview::io::xlsx {
namespace {

constexpr double days_to_year_10000 = 2'958'466;

std::string spell_date(double serial, bool counts_from_1904) {
  using namespace std::chrono;
  const milliseconds total(std::llround(serial * 86'400'000));
  const days whole = floor<days>(total);
  const hh_mm_ss clock(total - whole);
  std::string time = fmt::format("{:02}:{:02}:{:02}", clock.hours().count(),
                                 clock.minutes().count(), clock.seconds().count());
  if (clock.subseconds() != 0ms) time += fmt::format(".{:03}", clock.subseconds().count());
  if (whole == days(0)) return time;

  // Excel counts a 29 February 1900, which never was.
  const sys_days start = counts_from_1904   ? 1904y / 1 / 1
                         : whole < days(60) ? 1899y / 12 / 31
                                            : 1899y / 12 / 30;
  const year_month_day day(start + whole);
  const std::string date =
      fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                  static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
  return total == whole ? date : date + " " + time;
}

}  // namespace

NumberFormat NumberFormat::from_code(std::string_view code) {
  if (code.find_first_not_of('0') == code.npos)
    return {.digits = std::min<std::size_t>(code.size(), 30)};
  const std::string lower = lower_case(code);
  if (lower.starts_with("general")) return {};
  for (std::size_t at = 0; at < lower.size(); ++at) {
    const char c = lower[at];
    if (c == '"' || c == '[') {
      const std::size_t end = lower.find(c == '"' ? '"' : ']', at + 1);
      // [h] marks a duration, which stays a number of days.
      if (end == lower.npos || (c == '[' && lower.find_first_not_of("hms", at + 1) == end)) break;
      at = end;
    } else if (c == '\\' || c == '_' || c == '*') {
      ++at;  // the next character is shown as it is
    } else if (std::string_view("ymdhs").find(c) != std::string_view::npos) {
      return {.is_date = true};
    }
  }
  return {};
}

NumberFormat NumberFormat::built_in(std::size_t id) {
  const auto within = [id](std::size_t first, std::size_t last) {
    return id >= first && id <= last;
  };
  // Those from 27 to 36 and from 50 to 58 are the dates of East Asian locales.
  return {.is_date = within(14, 22) || within(27, 36) || id == 45 || id == 47 || within(50, 58)};
}

std::string NumberFormat::spell(std::string_view stored, bool counts_from_1904) const {
  const auto number = parse_number(stored);
  if (!number) return std::string(stored);
  if (is_date && *number >= 0 && *number < days_to_year_10000) {
    return spell_date(*number, counts_from_1904);
  }
  // Excel stores 1.1 as 1.1000000000000001, and Google Sheets 7 as 7.0.
  std::string text = is_digits(stored) ? std::string(stored) : fmt::format("{}", *number);
  return is_digits(text) ? fmt::format("{:0>{}}", text, std::max<std::size_t>(digits, 1)) : text;
}

}  // namespace manyview::io::xlsx
