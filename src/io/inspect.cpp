#include "base/messages.hpp"
#include "charts/scores.hpp"
#include "io/formats/bundle.hpp"
#include "report/json.hpp"
#include "report/text.hpp"

namespace manyview::io {
namespace {

std::string describe_variables(const std::string& file, std::span<const Array> arrays,
                               Style style) {
  using namespace report;
  Json json = {{"kind", "variables"}, {"file", file}, {"variables", Json::array()}};
  TextRows rows = {{"variable", "rows", "columns"}};
  for (const Array& array : arrays) {
    json["variables"].push_back(
        {{"name", array.name}, {"rows", array.rows}, {"columns", array.cols}});
    rows.push_back({array.name, std::to_string(array.rows), std::to_string(array.cols),
                    array.element.is_text() ? "text" : ""});
  }
  if (style == Style::json) return dump(json);
  return fmt::format("{} in {}\n{}", charts::count_of(arrays.size(), "variable"), file,
                     format_table(rows));
}

std::string describe_alone(Request alone, const std::string& view, Style style) {
  const Source source = parse_source(view);
  alone.views = {view};
  std::erase_if(alone.tables, [&](const auto& entry) {
    return !entry.first.empty() && entry.first != source.view_name();
  });
  try {
    return describe(read_cohort(alone), style);
  } catch (const Mismatch&) {
    const Run quiet;
    const ReadContext context{{}, quiet};
    const auto file = reader_of(source.path)(source.path, context);
    const auto* bundle = dynamic_cast<const Bundle*>(file.get());
    if (bundle == nullptr) throw;
    return describe_variables(source.path, bundle->arrays(), style);
  }
}

}  // namespace

std::vector<std::string> describe(const Request& request, Style style, const Run& run) try {
  return {describe(read_cohort(request, run), style)};
} catch (const Mismatch& mismatch) {
  if (!request.labels.empty()) throw;
  tell(run, Severity::warning, mismatch.diagnostic());
  std::vector<std::string> each;
  each.reserve(request.views.size());
  for (const std::string& view : request.views)
    each.push_back(describe_alone(request, view, style));
  return each;
}

}  // namespace manyview::io
