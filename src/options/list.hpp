#pragma once

#include "manyview/audit.hpp"
#include "manyview/evaluate.hpp"
#include "manyview/explain.hpp"
#include "manyview/options.hpp"
#include "options/option.hpp"

// The options of each public struct, bound to its members. Checking, the model file, `inspect`,
// the command line and Python all follow from these lists.
namespace manyview::options {

struct ClassifierSize {
  std::size_t rows = 1;
  std::size_t classes = 2;
  std::size_t columns = 0;  ///< Of a view, on average.
  bool is_mostly_unlabelled = false;
};

/// The defaults are those of the struct's preset, for this many training rows.
[[nodiscard]] List list(ClassifierOptions& options, ClassifierSize size = {});
[[nodiscard]] List list(OutcomeOptions& options, std::size_t rows = 1);
[[nodiscard]] List list(EmbedderOptions& options, std::size_t rows = 1);

[[nodiscard]] List list(PredictOptions& options);
[[nodiscard]] List list(EvaluationOptions& options);
[[nodiscard]] List list(ExplainOptions& options);
[[nodiscard]] List list(AuditOptions& options);

/// A copy with its preset's values filled in. Refuses an option that is out of range.
template <class Options, class... Sizes>
Options completed(Options options, Sizes... sizes) {
  complete(list(options, sizes...));
  return options;
}

template <class Options>
void save_copy(Options options, const store::Writer& out) {
  save(list(options), out);
}

}  // namespace manyview::options
