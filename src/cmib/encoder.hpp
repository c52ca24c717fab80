#pragma once

#include <span>

#include "cmib/inputs.hpp"
#include "cmib/model.hpp"
#include "manyview/run.hpp"

namespace manyview::cmib {

/// Takes rows from tables to Z or S. It keeps its memory between calls, so each thread has its own.
class Encoder {
 public:
  /// What the tables hold. Rows of `views` are taken as they are: wild or not, and of no batch.
  enum class Reads { views, inputs };

  explicit Encoder(const Model& model, Reads reads = Reads::views)
      : model_(model), projects_(reads == Reads::views && !model.components.empty()) {}

  /// The mean of the product of the views' Gaussians, as the paper has it.
  Block posterior_mean(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                       ConstBlock view_trust = {});

  /// Z: the posterior mean, refined if the model has a refiner.
  /// `view_trust`, unless empty, has a row for each of `rows`, and scales each view's precision.
  /// Valid until the next call.
  Block bottleneck(const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                   ConstBlock view_trust = {});

  Block specific(const dataset::CheckedTables& tables, std::span<const std::size_t> rows);

 private:
  Block run(const nn::Network& network, std::size_t view, const dataset::CheckedTables& tables,
            std::span<const std::size_t> rows);

  const Model& model_;
  bool projects_;
  features::Projection::Workspace projected_;
  features::Batch batch_;
  nn::Network::Workspace workspace_;
  Buffer precision_, total_precision_, result_;
};

enum class Representation { bottleneck, specific };

/// Encodes many rows in parallel, from the views themselves or from their inputs.
[[nodiscard]] Buffer encode(const Model& model, Representation which,
                            const dataset::CheckedTables& tables, std::span<const std::size_t> rows,
                            const Run& run, ConstBlock view_trust = {});
[[nodiscard]] Buffer encode(const Model& model, Representation which, const Inputs& inputs,
                            std::span<const std::size_t> rows, const Run& run,
                            ConstBlock view_trust = {});

/// The same for every row.
[[nodiscard]] Buffer encode(const Model& model, Representation which, const Inputs& inputs,
                            const Run& run);

}  // namespace manyview::cmib
