#pragma once

#include "cmib/inputs.hpp"
#include "cmib/model.hpp"
#include "manyview/run.hpp"

namespace manyview::cmib {

struct Trained {
  Model model;
  Inputs inputs;  ///< Of the training rows.
  Buffer shared;  ///< H, a row for each sample.
};

/// Checks the views, and stores those that are mostly zeros sparsely.
[[nodiscard]] dataset::TrainingData prepare(const Views& views);

/// Wan et al., "Multi-View Information-Bottleneck Representation Learning", AAAI 2021.
/// Learns H and S, and then Z against them.
[[nodiscard]] Trained train(const dataset::TrainingData& data, const EmbedderOptions& options,
                            const Run& run, const SampleInfo& samples = {});

/// Says which views were taken for counts, and which samples were set aside as wild.
void report_inputs(const Trained& trained, const SampleInfo& samples, const Run& run);

}  // namespace manyview::cmib
