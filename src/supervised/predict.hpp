#pragma once

#include "supervised/model.hpp"

namespace manyview::supervised {

/// Takes rows from tables to answers: trust, then the experts, then their fusion.
/// It keeps its memory between calls, so each thread has its own.
struct Inference {
  fusion::Evaluator evaluator;
  std::unique_ptr<outcome::Answerer> answerer;

  /// For at most `capacity` rows at a time.
  Inference(const Model& model, const PredictOptions& options, std::size_t capacity);

  /// Of the i-th row that the evaluator last read, and valid until the next call.
  [[nodiscard]] Prediction answer(std::size_t i) const { return answerer->answer(evaluator, i); }
};

[[nodiscard]] Predictions predict(const Model& model, const Views& views,
                                  const PredictOptions& options, const Run& run);

[[nodiscard]] Labels view_names(const dataset::Schema& schema);

}  // namespace manyview::supervised
