#include "cmib/samples.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/messages.hpp"
#include "dataset/labels.hpp"

namespace manyview::cmib {

std::string name_rows(const SampleInfo& samples, const Rows& rows) {
  constexpr std::size_t most = 8;
  const char* plural = rows.size() == 1 ? "" : "s";
  if (!samples.ids.empty()) {
    return fmt::format("sample{} {}", plural,
                       quoted_list(items_at<std::string>(samples.ids, rows), most));
  }
  Rows numbers;
  for (std::size_t i = 0; i < std::min(rows.size(), most); ++i) numbers.push_back(rows[i] + 1);
  return fmt::format("row{} {}{}", plural, fmt::join(numbers, ", "),
                     rows.size() > most ? fmt::format(" and {} more", rows.size() - most) : "");
}

Batches sort_into_batches(const SampleInfo& samples, const Rows& rows) {
  dataset::EncodedLabels coded =
      dataset::encode_labels(items_at<std::string>(samples.batches, rows));
  Batches batches{std::move(coded.names), {}};
  batches.rows.resize(batches.names.size());
  Rows without;
  for (std::size_t i = 0; const int code : coded.codes) {
    (code == dataset::EncodedLabels::none ? without : batches.rows[code]).push_back(rows[i++]);
  }
  if (!without.empty()) {
    refuse(
        "{} of {} samples {} no batch: {}; give each its batch, or one name such as 'other' to "
        "those that were made together",
        without.size(), rows.size(), without.size() == 1 ? "has" : "have",
        name_rows(samples, without));
  }
  return batches;
}

}  // namespace manyview::cmib
