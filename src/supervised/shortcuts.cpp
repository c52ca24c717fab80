// Keeps a training from learning how its samples were collected, in place of what they are.

#include <cmath>

#include "base/messages.hpp"
#include "supervised/train.hpp"

namespace manyview::supervised {
namespace {

// Flags such as mutations are whole too, and their total is a finding like any other.
bool totals_follow_outcome(const Training& training, std::size_t view) {
  const dataset::TrainingData& data = training.data;
  const Matrix& values = data.tables[view].values;
  const Rows rows =
      sample_rows(dataset::rows_in_any(data.tables, {&view, 1}, training.labelled), 500, Random(0));
  if (values.cols() < features::least_width_for_depth || rows.empty()) return false;
  float most = 0;
  const auto log_total = [&](std::size_t row) {
    double total = 1;
    dataset::for_each_nonzero(values, row, [&](std::uint32_t, float x) {
      total += std::abs(x);
      most = std::max(most, x);
    });
    return static_cast<float>(std::log(total));
  };
  if (training.intakes[view].depth.applies())
    return features::follows_outcome(rows, training.outcome(), 0.15, log_total);
  // Any signal moves the totals a little, which is not worth a warning.
  return (data.mostly_zeros[view] ? features::holds_sparse_counts(values, rows)
                                  : features::holds_dense_counts(values, rows)) &&
         features::follows_outcome(rows, training.outcome(), 0.3, log_total) && most > 2 &&
         !features::holds_bytes(values);
}

}  // namespace

void Training::close_shortcuts(const Run& run) {
  presence = {data.tables, *target, labelled};
  intakes.resize(views);
  for (std::size_t v = 0; v < views; ++v) {
    const std::string& name = data.schema[v].name;
    if (presence.is_hopeless(v) || presence.is_needed(v)) {
      warn(run, "no sample of some outcome has '{}', so {}; measure it in every kind of sample",
           name,
           presence.is_needed(v) ? "the model may learn who has it in place of its values"
                                 : "it is left out, or the model would learn who has it");
    } else if (presence.tells(v)) {
      note(run,
           "whether a sample has '{}' follows its outcome, so the samples are weighted until it "
           "does not",
           name);
    }

    intakes[v].depth = features::Depth::fit(data, v);
    const bool levels = intakes[v].depth.applies();
    const bool follows = totals_follow_outcome(*this, v);
    // New samples need only a panel's columns, which do not show their depth.
    if (follows && (!levels || options.panel)) {
      warn(run,
           "the row totals of '{}' follow the outcome, and the model may learn that; if they only "
           "show how deeply each sample was measured, bring the rows to one total first",
           name);
    }
    if (!levels) continue;
    note(run, "'{}' holds counts, so each row is brought to the same depth{}", name,
         follows ? "; the depth follows the outcome, so the deeper samples are also thinned" : "");
    Matrix& values = data.tables[v].values;
    values = intakes[v].applied_to(follows ? intakes[v].depth.thinned(values, target->strata())
                                           : values);
  }
}

}  // namespace manyview::supervised
